import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { hasChromium, launchBrowser } from '../support/browser.ts'
import { createCompanion } from '../support/companion.ts'

describe.skipIf(!hasChromium)('a page in a browser (skipped without Chromium)', () => {
  let companion, browser
  beforeAll(async () => {
    companion = createCompanion()
    ;[browser] = await Promise.all([launchBrowser(), companion.start()])
  })
  afterAll(() => Promise.all([browser.close(), companion.close()]))

  const nextEvents = (page, status) =>
    page.waitForResponse((response) => response.url().endsWith('/v1/service.events') && response.status() === status)

  test('stays signed in through a reload and a restart, while its link works for nobody else', async () => {
    const { url } = await companion.client.call('ui.link', {})
    const { page, context } = await browser.newPage()
    await Promise.all([nextEvents(page, 200), page.goto(url)])
    expect(page.url()).not.toContain('link=')
    expect(await context.cookies()).toEqual([])
    await Promise.all([nextEvents(page, 200), page.reload()])

    await companion.stop()
    await Promise.all([nextEvents(page, 200), companion.start()])

    const stranger = (await browser.newPage()).page
    await Promise.all([nextEvents(stranger, 401), stranger.goto(url)])
  })
})
