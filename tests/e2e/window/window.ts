// The built window in Chromium, on a real service whose providers are all on loopback.
import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { launchBrowser } from '../../support/browser.ts'
import { createCompanion } from '../../support/companion.ts'
import { startProviderServer } from '../../support/provider-server.ts'

export const SKIP_NOTE = '(skipped without Chromium)'

/** Starts a browser for a suite, and gives the function that opens a window in it for one test. */
export function withBrowser() {
  let browser
  beforeAll(async () => void (browser = await launchBrowser()))
  afterAll(() => browser.close())

  return async function openWindow(companion, { route = '', ...options } = {}) {
    const { page, context, remote, errors } = await browser.newPage({
      viewport: { width: 920, height: 640 },
      reducedMotion: 'reduce',
      permissions: ['clipboard-read', 'clipboard-write'],
      ...options,
    })
    page.setDefaultTimeout(30_000)
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && errors.push(message.text()))
    onTestFinished(async () => {
      await context.close()
      expect({ remote, errors }).toEqual({ remote: [], errors: [] })
    })
    const url = new URL((await companion.client.call('ui.link', {})).url)
    url.hash = route && `#/${route}`
    await page.goto(url.href)
    return page
  }
}

/** A service in a scratch home. MiniMax and SenseNova lead to `provider`, and no local server is looked for. */
export async function startService({ env = {}, ...serverOptions } = {}) {
  const companion = createCompanion(env)
  const [provider] = await Promise.all([startProviderServer(serverOptions), companion.start()])
  const set = (key, value) => companion.client.call('settings.set', { key, value })
  await set('presetAddresses', {
    minimax: { global: provider.origin, cn: provider.origin },
    sensenova: { cn: provider.url, global: provider.url },
    ollama: {},
    lmstudio: {},
    llamacpp: {},
  })
  return {
    companion,
    provider,
    set,
    call: (name, input = {}) => companion.client.call(name, input),
    close: () => Promise.all([companion.close(), provider.close()]),
  }
}

/** The files of a dsh home that has been used. */
export function writeDshHome({ dshHome }, profiles = ['web', 'headless']) {
  for (const name of profiles) {
    const folder = path.join(dshHome, 'profiles', name)
    mkdirSync(folder, { recursive: true })
    writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ name: `dsh-profile-${name}`, private: true }))
    writeFileSync(path.join(folder, 'cordis.patch.yml'), '[]\n')
  }
  return {
    homePatch: path.join(dshHome, 'cordis.patch.yml'),
    webPatch: path.join(dshHome, 'profiles/web/cordis.patch.yml'),
  }
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' })

/** Drags between two points of an element, given as shares of its size. */
export async function dragOver(locator, [fromX, fromY], [toX, toY]) {
  await locator.hover()
  const { x, y, width, height } = await locator.boundingBox()
  const { mouse } = locator.page()
  await mouse.move(x + fromX * width, y + fromY * height)
  await mouse.down()
  await mouse.move(x + toX * width, y + toY * height, { steps: 2 })
  await mouse.up()
}

/** Pastes text into whatever has the focus. */
export async function pasteText(page, text) {
  await page.evaluate((value) => navigator.clipboard.writeText(value), text)
  await page.keyboard.press('ControlOrMeta+V')
}
