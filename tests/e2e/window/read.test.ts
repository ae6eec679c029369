import { createHash } from 'node:crypto'
import sharp from 'sharp'
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { giveFile, hasChromium } from '../../support/browser.ts'
import { textPicture } from '../../support/pictures.ts'
import { errors } from '../../support/provider-server.ts'
import { button, dragOver, SKIP_NOTE, startService, withBrowser } from './window.ts'

describe.skipIf(!hasChromium)(`the drop window ${SKIP_NOTE}`, () => {
  const openWindow = withBrowser()
  let service, provider, page, body, reading

  beforeAll(async () => {
    service = await startService({ text: 'A red door.' })
    provider = service.provider
    await provider.addTo(service.companion, { coolDownSeconds: 0 })
  })
  afterAll(() => service.close())
  beforeEach(async () => {
    provider.reset()
    page = await openWindow(service.companion, { route: 'read' })
    await page.getByText('Images stay on this machine').waitFor()
    body = page.locator('body')
    reading = page.getByRole('article', { name: 'Reading' })
  })

  it('reads a dropped image once, so that dsh gets it free, and again only when asked', async () => {
    const picture = await textPicture(['dropped'])
    await giveFile(body, 'drop', picture)
    await reading.getByText(/^stand-in · \d/).waitFor()
    await button(reading, 'Copy').click()
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('A red door.')

    const image = createHash('sha256').update(picture).digest('hex')
    const inDsh = await service.call('vision.readInConversation', { image, conversation: 'c', turn: '1' })
    expect(inDsh.text).toBe('A red door.')
    expect(provider.calls).toHaveLength(1)

    provider.next({ text: 'A blue door.' }, { text: 'It opens inward.' })
    await button(reading, 'Read again').click()
    await reading.getByText('A blue door.').waitFor()
    await page.getByLabel('Question', { exact: true }).fill('Which way does it open?')
    await page.keyboard.press('Enter')
    await page.getByText('It opens inward.').waitFor()
    expect(provider.calls[2].prompt).toBe('Which way does it open?')
  })

  it('streams a pasted image, cancels at the provider, and tries again', async () => {
    provider.next({ text: ['So far ', 'so good'], midway: 'hang' })
    await giveFile(body, 'paste', await textPicture(['pasted']))
    await reading.getByText('So far so good').waitFor()
    await button(reading, 'Cancel').click()
    await expect.poll(() => provider.calls[0].cancelled).toBe(true)
    await button(reading, 'Try again').click()
    await reading.getByText('A red door.').waitFor()
  })

  it('gives a wrong file its own message, and reads more images than a browser has connections', async () => {
    const { promise: after, resolve: release } = Promise.withResolvers()
    provider.always({ text: 'One of many.', after })
    const pictures = await Promise.all([1, 2, 3, 4, 5, 6, 7].map((number) => textPicture([`picked ${number}`])))
    const files = pictures.map((buffer, index) => ({ name: `${index}.png`, mimeType: 'image/png', buffer }))
    const notes = { name: 'notes.png', mimeType: 'image/png', buffer: Buffer.from('Not a picture') }
    await page.locator('input[type=file]').setInputFiles([notes, ...files])

    expect(await page.getByRole('alert').innerText()).toMatch(/not an image[^]*notes\.png/)
    await expect.poll(() => page.locator('.frame img').count()).toBe(7)
    release()
    await expect.poll(() => button(page, /: Read$/).count()).toBe(7)
  })

  it('takes a picture that is dragged from a web page', async () => {
    const picture = await textPicture(['dragged'])
    const source = `data:image/png;base64,${picture.toString('base64')}`
    await body.evaluate((element, src) => {
      const dataTransfer = new DataTransfer()
      dataTransfer.setData('text/uri-list', 'https://example.invalid/the-link-around-it')
      dataTransfer.setData('text/html', `<a href="https://example.invalid/"><img src="${src}"></a>`)
      element.dispatchEvent(new DragEvent('drop', { bubbles: true, cancelable: true, dataTransfer }))
    }, source)
    await button(reading, 'Read again').waitFor()
    const [entry] = (await service.call('history.list')).entries
    expect(entry.images).toMatchObject([{ id: createHash('sha256').update(picture).digest('hex') }])
  })

  it('keeps hostile Markdown as text', async () => {
    const text = [
      '<img src="https://example.invalid/a.png" onerror="document.title=1"> <script>document.title=1</script>',
      '![chart](https://example.invalid/b.png) [run](javascript:document.title=1) [file](file:///notes.txt)',
      '[inside](#/settings) <iframe src="https://example.invalid/c"></iframe> [web](https://example.invalid/d) **end**',
    ].join('\n\n')
    provider.next({ text })
    await giveFile(body, 'drop', await textPicture(['hostile']))
    await reading.locator('strong').waitFor()

    expect(await reading.innerText()).toContain('<script>document.title=1</script>')
    expect(await reading.locator('img, script, iframe').count()).toBe(0)
    const links = await reading.locator('a').evaluateAll((all) => all.map(({ href, target }) => [href, target]))
    expect(links).toEqual([['https://example.invalid/d', '_blank']])
    expect(await page.title()).toBe('dsh-companion')
  })

  it('reads text only without a provider call, also when reopened, and says when OCR stands in for a failed one', async () => {
    await page.getByRole('radio', { name: 'Text only' }).click()
    await giveFile(body, 'drop', await textPicture(['first line here', 'second line here']))
    await reading.getByText('second line here').waitFor()
    await expect.poll(() => page.locator('rect.line').count()).toBe(2)
    await button(page, 'Close all').click()
    await page.getByRole('radio', { name: 'Describe' }).click()
    await page.getByRole('link', { name: 'History' }).click()
    await page.getByRole('link', { name: /second line here/ }).click()
    await button(page, 'Open in Read').click()
    await reading.getByText('second line here').waitFor()
    expect(provider.calls).toEqual([])

    provider.always(errors.moderation)
    await page.getByRole('radio', { name: 'Describe' }).click()
    await reading.getByText('stand-in: Blocked by its content filter').waitFor()
    expect(await reading.innerText()).toContain('first line here')
  })

  it('asks about a region, chosen by keyboard or by a drag that typing can follow', async () => {
    await giveFile(body, 'drop', await textPicture(['region'], { width: 1000, height: 500 }))
    await reading.getByText('A red door.').waitFor()
    await button(page, /^Select an area/).press('Enter')
    await page.keyboard.press('Shift+ArrowRight')
    await button(page, 'Ask').press('Enter')
    await expect.poll(() => provider.calls.length).toBe(2)
    expect(await sharp(provider.calls[1].images[0]).metadata()).toMatchObject({ width: 520, height: 250 })

    await dragOver(page.locator('.canvas'), [0.1, 0.1], [0.4, 0.4])
    await page.keyboard.type('And here?\n')
    await expect.poll(() => provider.calls[2]?.prompt).toBe('And here?')
  })

  it('stores and sends only the blacked-out image after a review', async () => {
    const picture = await textPicture(['private'], { width: 400, height: 200 })
    await body.evaluate(
      (element, bytes) => {
        const dataTransfer = new DataTransfer()
        dataTransfer.items.add(new File([Uint8Array.from(bytes)], 'private.png'))
        element.dispatchEvent(new DragEvent('drop', { bubbles: true, cancelable: true, shiftKey: true, dataTransfer }))
      },
      [...picture],
    )
    await dragOver(button(page, /^Black out an area/), [0.01, 0.01], [0.5, 0.5])
    expect(provider.calls).toEqual([])
    await button(page, 'Black out and read').click()
    await reading.getByText('A red door.').waitFor()

    const brightest = async (region) =>
      Math.max(...(await sharp(provider.calls[0].images[0]).extract(region).removeAlpha().raw().toBuffer()))
    expect(await brightest({ left: 10, top: 10, width: 180, height: 80 })).toBeLessThan(10)
    expect(await brightest({ left: 210, top: 110, width: 180, height: 80 })).toBe(255)
    const original = createHash('sha256').update(picture).digest('hex')
    await expect(service.call('vision.ocr', { image: original })).rejects.toMatchObject({ code: 'image_unknown' })
  })
})
