// The tray app in a real Electron, where there is a runtime.
import { existsSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import { _electron } from 'playwright-core'
import { hasDisplay } from '../../src/client/display.ts'
import { appRoot } from '../../src/client/runtime.ts'

function installedRuntime() {
  const folder = path.join(appRoot, 'node_modules', 'electron')
  const pointer = path.join(folder, 'path.txt')
  return existsSync(pointer) ? path.join(folder, 'dist', readFileSync(pointer, 'utf8')) : undefined
}

const executablePath = process.env.ELECTRON_EXEC_PATH ?? installedRuntime()
export const canRunElectron = executablePath !== undefined && hasDisplay()

function launchOptions(companion, flags) {
  const { DISPLAY, XAUTHORITY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, TEMP, TMPDIR } = process.env
  // TERM says that the app was started from a shell, so it reads no profile.
  const env = { ...companion.env, DISPLAY, XAUTHORITY, WAYLAND_DISPLAY, XDG_RUNTIME_DIR, TEMP, TMPDIR, TERM: 'dumb' }
  // Containers and CI runners do not allow Chromium's own sandbox.
  const args = [appRoot, '--no-sandbox', '--disable-gpu', '--use-mock-keychain', ...flags]
  return { args, env: Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined)) }
}

/** Resolves when a further launch has handed over and ended. */
export function launchAgain(companion, ...flags) {
  const { args, env } = launchOptions(companion, flags)
  return execa(executablePath, args, { env, extendEnv: false })
}

/** No test can see a tray, a notification or the user's browser, so what Electron is asked to show is recorded. */
export async function launchTrayApp(companion, ...flags) {
  const app = await _electron.launch({ executablePath, ...launchOptions(companion, flags), colorScheme: null })
  await app.evaluate(({ Tray, Notification, shell }) => {
    const seen = (globalThis.seen = { notifications: [], links: [] })
    for (const method of ['setContextMenu', 'setImage']) {
      const original = Tray.prototype[method]
      Tray.prototype[method] = function (value) {
        Object.assign(seen, { tray: this, [method]: value })
        return original.call(this, value)
      }
    }
    Notification.isSupported = () => true
    Notification.prototype.show = function () {
      seen.notifications.push(this.title)
    }
    shell.openExternal = async (url) => void seen.links.push(url)
  })
  return {
    app,
    seen: () =>
      app.evaluate(() => {
        const { notifications, links, setImage, setContextMenu } = globalThis.seen
        const items = setContextMenu?.items.filter(({ visible, label }) => visible && label) ?? []
        return {
          notifications,
          links,
          icon: /(\w+?)(Template)?\.\w+$/.exec(setImage)?.[1],
          menu: items.map(({ label }) => label),
        }
      }),
    choose: (id) => app.evaluate((_, id) => globalThis.seen.setContextMenu.getMenuItemById(id).click(), id),
    dropOnTray: (...files) => app.evaluate((_, files) => globalThis.seen.tray.emit('drop-files', {}, files), files),
    /** Whether each window is visible. */
    windows: () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().map((each) => each.isVisible())),
    closeWindow: () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close()),
  }
}
