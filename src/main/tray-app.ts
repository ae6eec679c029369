import { app, clipboard, Menu, nativeTheme } from 'electron'
import type { Client } from '../client/client.ts'
import { appRoot } from '../client/runtime.ts'
import type { Page } from '../shared/desktop.ts'
import { messageOf } from '../shared/errors.ts'
import { desktopText, noticeTitle, type DesktopText } from '../shared/locales/desktop/index.ts'
import { serveAppProtocol } from './app-protocol.ts'
import { readClipboard, readFiles, type Handed } from './images.ts'
import { commandFor, editMenu, trayMenu, windowMenu, type Actions } from './menus.ts'
import { notify } from './notifier.ts'
import { Overview } from './overview.ts'
import { Preferences } from './preferences.ts'
import { relay } from './relay.ts'
import { confinePages, handleCalls } from './security.ts'
import type { Supervisor } from './supervisor.ts'
import { passSystemProxy } from './system-proxy.ts'
import { TrayIcon } from './tray.ts'
import { MainWindow } from './window.ts'

/** Wires the tray, the window and the service together. Electron must be ready. */
export function startTrayApp(client: Client, supervisor: Supervisor): MainWindow {
  const overview = new Overview(client, supervisor)
  const preferences = new Preferences()
  const window = new MainWindow(preferences, () => editMenu(text()))

  function text(): DesktopText {
    const language = overview.settings?.language ?? 'auto'
    return desktopText(language === 'auto' ? (app.getPreferredSystemLanguages()[0] ?? '') : language)
  }

  async function read(source: Promise<Handed>): Promise<void> {
    const { files, problems } = await source.catch((error: unknown) => ({ files: [], problems: [messageOf(error)] }))
    if (problems.length > 0) notify(text().cannotRead, problems.join('\n'))
    else if (files.length === 0) notify(text().noClipboardImage, text().noClipboardImageHint)
    if (files.length === 0) return
    void supervisor.start()
    window.show({ type: 'read', files })
  }

  const actions: Actions = {
    show: (command) => window.show(command),
    readClipboard: () => void read(readClipboard(clipboard)),
    setLocalOnly: (value) =>
      void client.call('settings.set', { key: 'localOnly', value }).catch((error: unknown) => {
        notify(text().failed, messageOf(error))
        tray.invalidate()
        draw()
      }),
    startService: () => void supervisor.start(),
    quit: () => app.quit(),
  }
  const tray = new TrayIcon(
    () => window.show(),
    (files) => void read(readFiles(files)),
  )

  let menuText: DesktopText | undefined
  function draw(): void {
    const { shortcut, shortcutActive } = preferences.state
    const menu = trayMenu(text(), overview, shortcutActive ? shortcut : undefined, actions)
    tray.show(overview.state, text().state[overview.state], menu)
    const theme = overview.settings?.window.theme ?? 'system'
    if (nativeTheme.themeSource !== theme) nativeTheme.themeSource = theme
    if (menuText === text()) return
    menuText = text()
    Menu.setApplicationMenu(Menu.buildFromTemplate(windowMenu(menuText, actions)))
  }

  preferences.on('changed', draw).on('shortcut', actions.readClipboard)
  overview.on('changed', draw).on('notice', (notice) => {
    if (!preferences.state.notifications) return
    notify(noticeTitle(text(), notice), text().noticeHint, () => window.show(commandFor(notice)))
  })
  supervisor.on('state', (state) => {
    if (state.is === 'failed') notify(text().serviceFailed, state.error.message)
    if (state.is === 'running') attach(client, (page) => window.show(page && { type: 'page', page }))
  })
  passSystemProxy(client, supervisor)

  confinePages()
  serveAppProtocol(async (request) => {
    await supervisor.settled()
    return relay(client, request)
  })
  handleCalls({
    getPreferences: async () => preferences.state,
    setPreferences: async (change) => preferences.change(change),
    hideWindow: async () => window.hide(),
    async startService() {
      await supervisor.start()
      return supervisor.state.is === 'failed' ? { error: supervisor.state.error } : {}
    },
  })
  draw()
  return window
}

/** Lets dsh's "open the companion" reach this window, and tells the service what to start at login. */
function attach(client: Client, show: (page?: Page) => void): void {
  const command = app.isPackaged ? [process.env.APPIMAGE ?? process.execPath] : [process.execPath, appRoot]
  // It ends with the service, which the supervisor reports.
  client.call('ui.attachDesktop', { command }, { onEvent: ({ page }) => show(page) }).catch(() => {})
}
