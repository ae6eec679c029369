import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { describe, expect, it, onTestFinished } from 'vitest'
import { hasChromium } from '../../support/browser.ts'
import { writeOtherPlugin } from '../../support/dsh-world.ts'
import { startProviderServer } from '../../support/provider-server.ts'
import { button, pasteText, SKIP_NOTE, startService, withBrowser, writeDshHome } from './window.ts'

const KEY = 'sk-cp-wizard-key-0123456789'

describe.skipIf(!hasChromium)(`the wizard ${SKIP_NOTE}`, () => {
  const openWindow = withBrowser()

  async function firstLaunch(options = {}) {
    const service = await startService({ keys: [KEY], text: 'A failed build.', ...options })
    onTestFinished(() => service.close())
    const files = writeDshHome(service.companion)
    const page = await openWindow(service.companion)
    await page.evaluate(() => {
      globalThis.clicks = 0
      addEventListener('click', () => globalThis.clicks++)
    })
    const reading = page.getByRole('article', { name: 'Reading' })
    return { ...service, ...files, page, reading, clicks: () => page.evaluate(() => globalThis.clicks) }
  }

  it('reaches a reading in three clicks with no key, and changes dsh only as it showed', async () => {
    const { page, reading, clicks, homePatch, provider, call } = await firstLaunch()
    await page.getByText('headless, web').waitFor()
    await button(page, 'Continue').click()
    await button(page, /^Text only/).click()
    await page.locator('.diff').waitFor()
    const shown = await page.locator('.diff ins').allTextContents()
    expect(existsSync(homePatch)).toBe(false)
    await button(page, 'Connect and try it').click()

    await reading.getByText('On-device OCR · text only').waitFor()
    expect(await reading.innerText()).toMatch(/Build failed[^]*构建失败/)
    expect(await clicks()).toBe(3)
    expect(readFileSync(homePatch, 'utf8').trimEnd().split('\n')).toEqual(shown)
    expect(provider.requests).toEqual([])
    expect((await call('settings.get')).dsh.readOnPaste).toBe(false)

    await button(page, 'Finish').click()
    await expect.poll(async () => (await call('settings.get')).window.wizardStep).toBe('done')
    await page.goto(page.url().split('#')[0])
    await page.getByRole('heading', { name: 'Drop an image to read it' }).waitFor()
  })

  it('reaches a reading in four clicks and a paste with MiniMax, finding the region and showing the quota', async () => {
    const { page, reading, clicks, provider, set, call } = await firstLaunch()
    const otherRegion = await startProviderServer({ keys: [] })
    onTestFinished(() => otherRegion.close())
    await set('presetAddresses.minimax', { global: otherRegion.origin, cn: provider.origin })
    await button(page, 'Continue').click()
    await button(page, /^MiniMax/).click()
    await page.locator('input[type=password]:focus').waitFor()
    expect(await page.getByRole('link', { name: 'Get a key' }).getAttribute('href')).toMatch(
      /^https:\/\/platform\.minimax/,
    )
    await pasteText(page, ` ${KEY}\n`)

    await page.getByText('It works').waitFor()
    expect(await page.locator('.quota').innerText()).toMatch(/Quota left\s+80%/)
    await button(page, 'Continue').click()
    await button(page, 'Connect and try it').click()
    await reading.getByText('A failed build.').waitFor()
    expect(await clicks()).toBe(4)
    expect(await call('providers.list')).toMatchObject([{ id: 'minimax', region: 'cn' }])
  })

  it('refuses a wrong SenseNova key, takes the right one, and resumes where it was left', async () => {
    const { page, reading, provider, call, homePatch } = await firstLaunch()
    await button(page, 'Continue').click()
    await button(page, /^SenseNova/).click()
    await page.getByLabel('API key').fill('sk-mistyped')
    await page.keyboard.press('Enter')
    await page.getByRole('alert').getByText('This key does not work. Check').waitFor()
    expect(await call('providers.list')).toEqual([])
    expect(await button(page, 'Save anyway').count()).toBe(0)

    await page.getByLabel('API key').fill(KEY)
    await button(page, 'Check and save').click()
    await page.getByRole('heading', { name: 'SenseNova is ready' }).waitFor()
    await button(page, 'Continue').click()
    await expect.poll(async () => (await call('settings.get')).window.wizardStep).toBe('connect')
    await page.goto(page.url().split('#')[0])
    await button(page, 'Not now').click()

    await reading.getByText(/^SenseNova · /).waitFor()
    expect(provider.calls.at(-1)).toMatchObject({ key: KEY, model: 'sensenova-6.8-flash-lite' })
    expect(existsSync(homePatch)).toBe(false)
  })

  it('imports a key that it found, and sets up a local server that is running', async () => {
    const { page, provider, set, call } = await firstLaunch({ keys: undefined, env: { MINIMAX_API_KEY: KEY } })
    await set('presetAddresses.ollama', { default: provider.url })
    await button(page, 'Import').click()
    await page.getByText('Imported').waitFor()
    expect(await page.content()).not.toContain(KEY)

    await button(page, 'Continue').click()
    await button(page, /^Keep using MiniMax/).waitFor()
    await button(page, /Ollama is running/).click()
    await button(page, 'Check and save').click()
    await page.getByText('It works').waitFor()
    expect(await call('providers.list')).toMatchObject([
      { kind: 'minimax' },
      { kind: 'ollama', models: ['test-vision'] },
    ])
  })

  it('offers the settings of another vision plugin, and switches it off and on again', async () => {
    const { page, call, companion, homePatch } = await firstLaunch()
    const row = writeOtherPlugin(companion.dshHome, 'dsh-vision-auto', '').replace(' }', ', config: { mode: tool } }')
    writeFileSync(homePatch, row)
    await button(page, 'Continue').click()
    await button(page, /^Text only/).click()
    const others = page.getByRole('region', { name: 'Other vision plugins' })

    await button(others, 'Import').click()
    await expect.poll(async () => (await call('settings.get')).dsh.mode).toBe('tool')
    await button(others, 'Switch off').click()
    await others.getByText('Switched off here').waitFor()
    expect(readFileSync(homePatch, 'utf8')).toContain('companionSwitchedOff')
    await button(others, 'Switch on again').click()
    await button(others, 'Switch off').waitFor()
    expect(readFileSync(homePatch, 'utf8')).toBe(row)
  })
})
