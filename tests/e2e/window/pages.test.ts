import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { giveFile, hasChromium } from '../../support/browser.ts'
import { textPicture } from '../../support/pictures.ts'
import { button, SKIP_NOTE, startService, withBrowser } from './window.ts'

/** Searches that went to a remote provider, which no test can really call. */
function addPastSearches(home, count) {
  const db = new DatabaseSync(path.join(home, 'history.db'), { timeout: 10_000 })
  const by = { provider: 'far', kind: 'minimax', model: 'search' }
  const attempt = {
    ...by,
    origin: 'https://api.example.com',
    local: false,
    status: 'ok',
    latencyMs: 9,
    bytesSent: 2000,
  }
  db.prepare(
    `WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?)
     INSERT INTO entries (at, caller, kind, total_ms, answerer, attempts, image_names, prompt, text)
     SELECT 1700000000000 + n, 'dsh', 'search', 9, ?, ?, '[]', 'query ' || n, 'result' FROM numbers`,
  ).run(count, JSON.stringify(by), JSON.stringify([attempt]))
  db.close()
}

describe.skipIf(!hasChromium)(`the pages ${SKIP_NOTE}`, () => {
  const openWindow = withBrowser()
  let service

  beforeAll(async () => {
    service = await startService()
    await service.provider.addTo(service.companion)
  })
  afterAll(() => service.close())

  const follow = (page, name) => page.getByRole('link', { name, exact: true }).click()

  it('History fills live, finds a two-character Chinese word, and deletes an entry with its image', async () => {
    const page = await openWindow(service.companion, { route: 'history' })
    await page.getByText('Nothing has been read yet').waitFor()
    service.provider.next({ text: '端口号没有设置' }, { text: 'A quiet harbour.' })
    for (const name of ['port.png', 'harbour.png']) {
      const { id } = await service.companion.client.putImage(await textPicture([name]), name)
      await service.call('vision.describe', { images: [id] })
    }
    const entries = page.locator('.entry')
    await expect.poll(() => entries.locator('img').count()).toBe(2)

    await page.getByRole('searchbox').fill('端口')
    await expect.poll(() => entries.allInnerTexts()).toEqual([expect.stringContaining('port.png')])
    await page.keyboard.press('ArrowDown')
    await page.keyboard.press('Enter')
    await page.getByText('Nothing left this machine').waitFor()
    await button(page, 'Delete').click()
    await button(page.getByRole('dialog', { name: 'Delete this entry?' }), 'Delete').click()
    await page.getByText('Nothing matches “端口”').waitFor()
    expect((await service.call('history.list')).entries).toMatchObject([{ text: 'A quiet harbour.' }])
  })

  it('History draws only the rows in view of 10,000, and says what left the machine and to whom', async () => {
    await service.call('history.list')
    addPastSearches(service.companion.home, 10_000)
    const page = await openWindow(service.companion, { route: 'history' })
    await page.getByText('query 10000').waitFor()
    const scrollToEnd = () => page.locator('.entries').evaluate((list) => (list.scrollTop = list.scrollHeight))
    await expect.poll(scrollToEnd).toBeGreaterThan(1000 * 64)
    expect(await page.locator('.entry').count()).toBeLessThan(30)

    await page.getByRole('searchbox').fill('query 1234')
    await page.getByRole('link', { name: /query 1234 .*Sent to far/ }).click()
    await page.getByText('2 kB sent to api.example.com').waitFor()
    await page.keyboard.press('Escape')
    await button(page, 'Delete all').click()
    await button(page.getByRole('dialog'), 'Delete all').click()
    await expect.poll(async () => (await service.call('history.list')).entries).toEqual([])
  })

  it('Providers adds, tests, reorders, re-keys and removes, and never gets a key back', async () => {
    const { provider, call } = service
    const page = await openWindow(service.companion, { route: 'providers' })
    const dialog = page.getByRole('dialog')
    const card = page.getByRole('listitem', { name: 'custom' })
    const choose = async (item) => {
      await button(card, 'More for custom').click()
      await page.getByRole('menuitem', { name: item }).click()
    }
    await button(page, 'Add a provider').click()
    await dialog.getByLabel('Provider').selectOption('OpenAI-compatible')
    await dialog.getByLabel('Address').fill(provider.url)
    await dialog.getByLabel('Models').fill('test-vision')
    await dialog.getByLabel('API key').fill('sk-first-0123456789')
    await button(dialog, 'Check and save').click()

    await button(card, 'Test').click()
    await card.getByText('It works').waitFor()
    await choose('Move up')
    await expect.poll(() => card.locator('.tile').first().innerText()).toBe('1')
    await choose('Keys…')
    await dialog.getByLabel('API key').fill('sk-second-0123456789')
    await button(dialog, 'Replace the main key').click()
    await dialog.getByText('It works').waitFor()
    expect(provider.calls.at(-1).key).toBe('sk-second-0123456789')
    expect(await page.content()).not.toContain('0123456789')
    await button(dialog, 'Remove: Main key').click()
    await button(dialog, 'Remove').click()
    await button(dialog, 'Check and save').waitFor()
    expect((await call('providers.list'))[0].keys).toEqual([])

    await page.keyboard.press('Escape')
    await choose('Remove')
    await button(dialog, 'Remove').click()
    await card.waitFor({ state: 'detached' })
    expect(await call('providers.list')).toMatchObject([{ id: 'stand-in' }])
  })

  it('Settings apply live, in both directions', async () => {
    const page = await openWindow(service.companion, { route: 'settings' })
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
    await page.getByRole('radio', { name: 'Dark' }).click()
    await expect.poll(background).toBe('rgb(22, 22, 24)')
    await page.getByLabel('Seconds to wait for providers').fill('45')
    await page.getByRole('radio', { name: '简体中文' }).click()
    await page.getByRole('heading', { name: '设置' }).waitFor()
    expect(await service.call('settings.get')).toMatchObject({ language: 'zh-CN', vision: { deadlineSeconds: 45 } })

    await service.companion.ok(['config', 'set', 'language', 'en'])
    await page.getByRole('heading', { name: 'Settings' }).waitFor()
  })

  it('says when the service is down, and carries on when it is back', async () => {
    const page = await openWindow(service.companion, { route: 'providers' })
    await page.getByRole('listitem', { name: 'stand-in' }).waitFor()
    await page.waitForFunction(() =>
      performance.getEntriesByType('resource').some(({ name }) => /settings-page.*js/.test(name)),
    )
    await service.companion.stop()
    await page.getByText('Not running', { exact: true }).waitFor()
    await giveFile(page.locator('body'), 'drop', await textPicture(['during the outage']))
    await button(page, 'Try again').waitFor()
    await follow(page, 'Settings')
    await page.getByRole('switch', { name: 'This machine only' }).waitFor()
    await follow(page, 'History')
    await page.getByRole('searchbox').waitFor()

    await service.companion.ok(['ui', '--no-open'])
    await page.getByText('Nothing has been read yet').or(page.locator('.entry').first()).waitFor()
    await follow(page, 'Read')
    await button(page, 'Try again').click()
    await button(page, 'Read again').waitFor()
    expect(await page.getByRole('alert').count()).toBe(0)
    expect((await service.call('history.list')).entries[0]).toMatchObject({ caller: 'window', kind: 'describe' })
  })
})
