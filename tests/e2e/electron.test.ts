import { writeFileSync } from 'node:fs'
import path from 'node:path'
import sharp from 'sharp'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { readDiscovery } from '../../src/client/home.ts'
import { giveFile } from '../support/browser.ts'
import { createCompanion } from '../support/companion.ts'
import { canRunElectron, launchAgain, launchTrayApp } from '../support/electron.ts'
import { textPicture } from '../support/pictures.ts'
import { startProviderServer } from '../support/provider-server.ts'

describe.skipIf(!canRunElectron)('the tray app (skipped without an Electron runtime and a display)', () => {
  let companion, provider, tray, page
  const pid = () => readDiscovery(companion.home)?.pid
  const set = (key, value) => companion.client.call('settings.set', { key, value })
  const drop = async (words) => giveFile(page.getByRole('main'), 'drop', await textPicture([words]))

  beforeAll(async () => {
    companion = createCompanion()
    provider = await startProviderServer()
    tray = await launchTrayApp(companion, '--hidden')
  })
  afterAll(async () => {
    await tray?.app.close()
    await Promise.all([companion.close(), provider.close()])
  })

  test('a quiet start brings up the service and the tray, and no window', async () => {
    await expect.poll(pid).toBeDefined()
    await set('language', 'zh-CN')
    await expect.poll(async () => (await tray.seen()).menu).toContain('识别剪贴板图片')
    await set('language', 'en')
    await set('window.wizardStep', 'done')
    await expect.poll(tray.seen).toMatchObject({
      icon: 'ready',
      menu: [
        'Ready',
        'Open dsh-companion',
        'Read Clipboard Image',
        'Recent Results',
        'This Machine Only',
        'Settings…',
        'Quit dsh-companion',
      ],
    })
    expect(await tray.windows()).toEqual([])
    await provider.addTo(companion)
  })

  test('a second launch shows the window, also after it was closed', async () => {
    await launchAgain(companion)
    page = await tray.app.firstWindow()
    await page.getByRole('main').waitFor()
    await tray.closeWindow()
    await expect.poll(tray.windows).toEqual([false])
    await launchAgain(companion)
    await expect.poll(tray.windows).toEqual([true])
  })

  test('the page has the bridge and no Node, and preferences take known values only', async () => {
    const found = await page.evaluate(async () => ({
      node: [typeof require, typeof process],
      bridge: Object.keys(window.desktop).sort(),
      preferences: await window.desktop.setPreferences({ keepOnTop: true, notifications: 'no', shortcut: 'Not+Keys' }),
    }))
    expect(found).toEqual({
      node: ['undefined', 'undefined'],
      bridge: ['getPreferences', 'hideWindow', 'onCommand', 'platform', 'setPreferences', 'startService'],
      preferences: { keepOnTop: true, notifications: true, shortcut: 'Not+Keys', shortcutActive: false },
    })
  })

  test('Settings records a global shortcut, but not one that other apps need', async () => {
    const isRegistered = (keys) =>
      tray.app.evaluate(({ globalShortcut }, keys) => globalShortcut.isRegistered(keys), keys)
    await page.keyboard.press('ControlOrMeta+5')
    await page.getByTitle('Set a shortcut').click()
    await page.keyboard.press('Control+V')
    await page.keyboard.press('Control+Alt+Shift+F9')
    await expect.poll(() => isRegistered('Control+Alt+Shift+F9')).toBe(true)
    expect(await isRegistered('Control+V')).toBe(false)
  })

  test('a dropped image is read, and becomes a recent result', async () => {
    provider.next({ text: 'A dropped note.' })
    await drop('dropped')
    await page.getByRole('main').getByText('A dropped note.').first().waitFor()
    const [{ id, caller }] = (await companion.client.call('history.list', {})).entries
    expect(caller).toBe('window')
    await expect.poll(() => tray.choose(`entry-${id}`).then(() => page.url())).toContain(`#/history/${id}`)
    await page.getByRole('dialog').press('Escape')
  })

  test('a review blacks out the area that was chosen', async ({ onTestFinished }) => {
    onTestFinished(() => set('window.reviewBeforeSending', false))
    await set('window.reviewBeforeSending', true)
    await drop('private')
    await page.getByRole('button', { name: /^Black out an area/ }).press('Enter')
    await page.getByRole('button', { name: 'Black out and read' }).click()
    await page.getByRole('button', { name: 'Read again' }).waitFor()

    const sent = sharp(provider.calls.at(-1).images[0])
    const { width, height } = await sent.metadata()
    const spot = { left: Math.round(width * 0.7), top: Math.round(height * 0.7), width: 1, height: 1 }
    expect(Math.max(...(await sent.extract(spot).removeAlpha().raw().toBuffer()))).toBeLessThan(10)
  })

  test('a file dropped on the tray icon is read, and a folder is named', async () => {
    provider.next({ text: 'From the tray.' })
    const file = path.join(companion.work, 'tray.png')
    writeFileSync(file, await textPicture(['tray']))
    await tray.dropOnTray(file, companion.work)
    await page.getByRole('main').getByText('From the tray.').first().waitFor()
    expect((await tray.seen()).notifications).toEqual(['That cannot be read'])
  })

  test('the clipboard image is read', async ({ skip }) => {
    skip(await tray.app.evaluate(({ ClipboardItem }) => !ClipboardItem), 'this Electron has the older clipboard API')
    provider.next({ text: 'From the clipboard.' })
    await tray.app.evaluate(
      ({ clipboard, ClipboardItem }, bytes) =>
        clipboard.write([
          new ClipboardItem({ 'image/png': new Blob([Uint8Array.from(bytes)], { type: 'image/png' }) }),
        ]),
      [...(await textPicture(['clipboard']))],
    )
    await tray.choose('clipboard')
    await expect.poll(() => page.getByRole('main').innerText()).toContain('From the clipboard.')
  })

  test("Cancel in the window ends the provider's call", async () => {
    provider.next({ hang: true })
    await drop('slow')
    await expect.poll(async () => [(await tray.seen()).icon, provider.state.running]).toEqual(['working', 1])
    await page.getByRole('button', { name: /^(Cancel|Stop)/ }).click()
    await expect.poll(async () => [(await tray.seen()).icon, provider.state.running]).toEqual(['ready', 0])
  })

  test('"This Machine Only" is the setting of the service', async () => {
    await tray.choose('localOnly')
    await expect.poll(async () => (await companion.client.call('settings.get', {})).localOnly).toBe(true)
    await set('localOnly', false)
  })

  test('ui.open shows the page asked for', async () => {
    await tray.closeWindow()
    expect(await companion.client.call('ui.open', { page: 'read' })).toEqual({ shown: 'desktop' })
    await expect.poll(tray.windows).toEqual([true])
    expect((await companion.client.call('system.autostart', {})).starts).toBe('desktop')
  })

  test('after a crash the service is back, and the window with it', async () => {
    const crashed = pid()
    process.kill(crashed, 'SIGKILL')
    await expect.poll(pid).not.toBe(crashed)
    provider.next({ text: 'After the crash.' })
    await drop('after')
    await expect.poll(() => page.getByRole('main').innerText()).toContain('After the crash.')
  })

  test('after "stop" it is paused until asked', async () => {
    await companion.stop()
    await expect.poll(async () => (await tray.seen()).icon).toBe('paused')
    expect(pid()).toBeUndefined()
    await tray.choose('start')
    await expect.poll(async () => (await tray.seen()).icon).toBe('ready')
  })

  test('a dead key brings a notification', async () => {
    await provider.addTo(companion, { key: { value: 'sk-stand-in-0123456789' } })
    provider.state.keys = ['another']
    await companion.client.call('vision.chat', { text: 'Hello' }).catch(() => {})
    await expect
      .poll(tray.seen)
      .toMatchObject({ icon: 'attention', notifications: expect.arrayContaining(['stand-in refuses its key']) })
  })

  test('the page cannot load, run or go anywhere else, and only web links open outside', async () => {
    const outside = `${provider.origin}/outside`
    const ran = await page.evaluate(async (outside) => {
      document.head.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }))
      await fetch(outside, { mode: 'no-cors' }).catch(() => {})
      location.href = outside
      for (const url of ['file:///', 'mailto:a@site.example', outside]) window.open(url)
      return window.ran
    }, outside)
    await expect.poll(async () => (await tray.seen()).links).toEqual([outside])
    expect(ran).toBeUndefined()
    expect(page.url()).toMatch(/^companion:\/\/app\//)
    expect(await tray.windows()).toEqual([true])
    expect(provider.requests.filter(({ api }) => api === 'unknown')).toEqual([])
  })

  test('Quit stops the service', async () => {
    const closed = tray.app.waitForEvent('close')
    await tray.choose('quit').catch(() => {}) // The app may end before it answers.
    await closed
    expect(pid()).toBeUndefined()
  })
})
