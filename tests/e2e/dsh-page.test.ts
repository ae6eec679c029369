import { request } from 'node:http'
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { giveFile, hasChromium, launchBrowser } from '../support/browser.ts'
import { hasDsh } from '../support/dsh.ts'
import { createWorld, newPicture, pixelsIn, wordsIn } from '../support/dsh-world.ts'

describe.skipIf(!hasDsh || !hasChromium)("the browser half in dsh's page (needs tests/dsh and Chromium)", () => {
  let world
  let browser
  let tab
  let page

  beforeAll(async () => {
    world = await createWorld()
    await world.web.rpc('workspace.create', { path: world.companion.work })
    browser = await launchBrowser()
    tab = await browser.newPage()
    page = tab.page
    await page.goto(world.web.url)
    await page.getByRole('button', { name: 'Continue' }).click()
  })
  beforeEach(() => world.reset())
  afterAll(async () => {
    await browser?.close()
    await world?.close()
  })

  const composer = () => page.locator('textarea').first()
  const picturesOfWidth = (width) =>
    page.evaluate((width) => [...document.images].filter((image) => image.naturalWidth === width).length, width)
  const reachedService = (id) =>
    expect.poll(() => world.companion.client.getImage(id, 'original').then(Boolean, () => false)).toBe(true)
  const dshSettings = async () => (await world.companion.client.call('settings.get', {})).dsh

  async function send(text) {
    await composer().fill(text)
    await composer().press('Enter')
  }

  async function modelAnswers(text) {
    await expect.poll(() => world.model.requests).toHaveLength(1)
    await page.getByText(text, { exact: true }).waitFor()
  }

  test.each([
    ['paste', 611],
    ['drop', 612],
  ])('after a %s the picture stays in the chat, and nothing is uploaded before Send', async (how, width) => {
    const { bytes, id } = await newPicture({ width })
    world.model.script({ text: `Answer to the ${how}.` })
    await giveFile(composer(), how, bytes)
    await reachedService(id)
    // Ends no sooner than the same work that the plugin has begun.
    await world.companion.client.call('vision.anticipate', { image: id })
    expect(world.provider.calls).toEqual([])

    await send(`Here is a ${how}.`)
    await modelAnswers(`Answer to the ${how}.`)
    expect(world.provider.calls).toHaveLength(1)
    expect(wordsIn(world.lastRequest())).toContain(id)
    await page.reload()
    await page.getByText(`Answer to the ${how}.`).waitFor()
    await expect.poll(() => picturesOfWidth(width)).toBe(1)
    expect(await page.innerText('body')).not.toContain('READING-')
  })

  test('with reading on paste, Send waits for no provider once the reading is done', async () => {
    await world.set('dsh.readOnPaste', true)
    const { bytes, id } = await newPicture({ width: 3840, height: 2160 })
    await giveFile(composer(), 'paste', bytes)
    const finished = async () => (await world.companion.client.call('history.list', { limit: 1 })).entries[0]
    await expect.poll(async () => (await finished()).images[0].id).toContain(id)

    world.provider.always({ hang: true })
    world.model.script({ text: 'Read ahead.' })
    await send('What is it?')
    await modelAnswers('Read ahead.')
    expect(wordsIn(world.lastRequest())).toContain((await finished()).text)
    expect(world.provider.calls).toHaveLength(1)
  })

  test('Send joins a reading that is under way', async () => {
    await world.set('dsh.readOnPaste', true)
    const { promise: after, resolve: letItAnswer } = Promise.withResolvers()
    world.provider.next({ after, text: 'Begun before Send.' })
    world.model.script({ text: 'Joined.' })
    await giveFile(composer(), 'paste', (await newPicture()).bytes)
    await expect.poll(() => world.provider.calls).toHaveLength(1)
    await Promise.all([page.waitForResponse(/removeDraft/), send('What is it?')])
    letItAnswer(null)
    await modelAnswers('Joined.')
    expect(wordsIn(world.lastRequest())).toContain('Begun before Send.')
    expect(world.provider.calls).toMatchObject([{ cancelled: false }])
  })

  test('removing the image from the draft cancels its reading', async () => {
    await world.set('dsh.readOnPaste', true)
    world.provider.next({ hang: true })
    await giveFile(composer(), 'paste', (await newPicture()).bytes)
    await expect.poll(() => world.provider.calls).toHaveLength(1)
    await page.getByRole('button', { name: /remove/i }).click()
    await expect.poll(() => world.provider.calls[0].cancelled).toBe(true)
  })

  test('a draft for a model that sees is not read', async () => {
    await world.set('dsh.readOnPaste', true)
    await page.getByRole('button', { name: /deepseek-v4-flash/i }).click()
    await page.getByRole('menuitem', { name: /^Model/ }).click()
    await Promise.all([page.waitForResponse(/selectModel/), page.getByText('sees', { exact: true }).click()])
    const { bytes } = await newPicture()
    await Promise.all([page.waitForResponse(/addDraft/), giveFile(composer(), 'paste', bytes)])
    world.model.script({ text: 'Seen for itself.' })
    await send('What is it?')
    await modelAnswers('Seen for itself.')
    expect(pixelsIn(world.lastRequest()).at(-1)).toEqual(bytes)
    expect(world.provider.calls).toEqual([])
  })

  describe('the card', () => {
    const card = () => page.getByRole('region', { name: 'dsh-companion' })
    beforeAll(async () => {
      await page.getByRole('button', { name: 'Settings' }).click()
      await page.getByRole('button', { name: 'Companion' }).click()
    })

    test('shows the state, and changes the mode for all profiles or this one', async () => {
      await card().getByText('Images are read by stand-in.').waitFor()
      await card().getByLabel('Mode for all profiles').selectOption('tool')
      await card().getByLabel('Mode for this profile').selectOption('route')
      await card().getByLabel('Start reading as soon as I paste').check()
      await expect
        .poll(dshSettings)
        .toMatchObject({ mode: 'tool', readOnPaste: true, profiles: { [world.profile]: { mode: 'route' } } })
      await card().getByLabel('Mode for this profile').selectOption('')
      await card().getByLabel('Use in the profile').uncheck()
      await expect.poll(async () => (await dshSettings()).profiles).toEqual({ [world.profile]: { served: false } })
      await card().getByLabel('Use in the profile').check()
      await expect.poll(async () => (await world.reported()).features).toContain('images')
    })

    test('tests the connection', async () => {
      await card().getByRole('button', { name: 'Test connection' }).click()
      await card().getByText('stand-in read the test picture').waitFor()
      world.provider.state.sees = false
      await card().getByRole('button', { name: 'Test connection' }).click()
      await card().getByText('The model cannot see images.').waitFor()
      world.provider.state.sees = true
      expect(world.provider.calls).toHaveLength(2)
    })

    test('opens the companion', async () => {
      const [opened] = await Promise.all([
        tab.context.waitForEvent('page'),
        card().getByRole('button', { name: 'Open the companion' }).click(),
      ])
      await opened.waitForURL(/127\.0\.0\.1/)
      expect(new URL(opened.url()).origin).not.toBe(world.web.url)
      await opened.close()
    })

    test('says how to start a stopped app, and follows when it is back', async () => {
      await world.companion.stop()
      await card().getByText('dsh-companion serve').waitFor()
      expect(await card().getByLabel('Mode for all profiles').isDisabled()).toBe(true)
      await world.companion.start()
      await card().getByText('The app is running').waitFor()
    })

    test("follows dsh's language, and has thrown nothing and fetched nothing remote", async () => {
      await world.web.rpc('settings.update', { ns: 'locale', patch: { preference: 'zh' } })
      await card().getByText('应用正在运行').waitFor()
      await page.getByRole('button', { name: '伴侣', exact: true }).waitFor()
      await world.web.rpc('settings.update', { ns: 'locale', patch: { preference: 'en' } })
      expect(tab).toMatchObject({ errors: [], remote: [] })
    })
  })

  test.each([
    ['as it loads', 'require("react")', 'require("no-such-module")'],
    ['as it starts', 'hostCaller(scope);', 'missing();'],
    ['as it draws', 'const ids = input?.imageIds;', 'missing();'],
  ])("a throw %s leaves dsh's page working", async (_, sound, broken) => {
    let wasBroken = false
    await page.route(/dsh-companion-plugin\/client/, async (route) => {
      const source = await (await route.fetch()).text()
      wasBroken = source.includes(sound)
      await route.fulfill({ contentType: 'text/javascript', body: source.replaceAll(sound, broken) })
    })
    await page.reload()
    world.model.script({ text: `Alive ${sound.length}.` })
    await page.getByText('Seen for itself.').waitFor()
    await send('Hello.')
    await modelAnswers(`Alive ${sound.length}.`)
    expect(wasBroken).toBe(true)
    await page.unrouteAll()
  })

  test('its routes refuse another origin and another host name', async () => {
    const body = {
      type: 'client-request',
      rpcId: '1',
      method: 'choose',
      payload: { choice: 'sharedMode', value: 'off' },
    }
    const post = (headers) =>
      new Promise((resolve, reject) => {
        const options = { method: 'POST', headers: { 'content-type': 'application/json', ...headers } }
        request(`${world.web.url}/dsh-companion/choose`, options, (response) => resolve(response.resume().statusCode))
          .on('error', reject)
          .end(JSON.stringify(body))
      })
    expect(await post({ origin: 'https://elsewhere.example' })).toBe(403)
    expect(await post({ host: 'elsewhere.example' })).toBe(403)
    expect((await dshSettings()).mode).toBe('describe')
    expect(await post({ origin: world.web.url })).toBe(200)
    expect((await dshSettings()).mode).toBe('off')
  })
})
