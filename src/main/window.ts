import path from 'node:path'
import { app, BrowserWindow, Menu, nativeTheme, type MenuItemConstructorOptions } from 'electron'
import { appRoot, builtFile } from '../client/runtime.ts'
import { COMMAND_CHANNEL, type WindowCommand } from '../shared/desktop.ts'
import { APP_URL } from './app-protocol.ts'
import type { Preferences } from './preferences.ts'

/** The one window: made at first need, hidden when closed so that its readings go on, and never hidden by a blur. */
export class MainWindow {
  readonly #preferences: Preferences
  readonly #editMenu: () => MenuItemConstructorOptions[]
  #window: BrowserWindow | undefined
  #loaded: Promise<unknown> = Promise.resolve()

  constructor(preferences: Preferences, editMenu: () => MenuItemConstructorOptions[]) {
    this.#preferences = preferences
    this.#editMenu = editMenu
    preferences.on('changed', () => this.#window?.setAlwaysOnTop(preferences.state.keepOnTop))
  }

  show(command?: WindowCommand): void {
    const window = (this.#window ??= this.#create())
    void app.dock?.show()
    if (window.isMinimized()) window.restore()
    window.show()
    app.focus({ steal: true })
    if (command) void this.#loaded.then(() => window.isDestroyed() || window.webContents.send(COMMAND_CHANNEL, command))
  }

  hide(): void {
    const window = this.#window
    if (!window) return
    // A hidden full-screen window leaves a black space behind on macOS.
    if (window.isFullScreen()) return window.once('leave-full-screen', () => this.hide()).setFullScreen(false)
    this.#preferences.size = window.getNormalBounds()
    window.hide()
    app.dock?.hide()
  }

  destroy(): void {
    if (this.#window?.isVisible()) this.#preferences.size = this.#window.getNormalBounds()
    this.#window?.destroy()
    this.#window = undefined
  }

  #create(): BrowserWindow {
    const window = new BrowserWindow({
      ...this.#preferences.size,
      minWidth: 560,
      minHeight: 480,
      show: false,
      title: 'dsh-companion',
      icon: path.join(appRoot, 'resources', 'icons', '256x256.png'),
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#161618' : '#f6f6f4',
      alwaysOnTop: this.#preferences.state.keepOnTop,
      autoHideMenuBar: true,
      webPreferences: {
        preload: builtFile('preload', 'index.cjs'),
        contextIsolation: true,
        sandbox: true,
        spellcheck: false,
      },
    })
    window.on('close', (event) => {
      event.preventDefault()
      this.hide()
    })
    window.webContents.on('render-process-gone', () => this.destroy())
    window.webContents.on('context-menu', (_, { isEditable, selectionText }) => {
      const items = this.#editMenu().filter(({ role }) => isEditable || (role === 'copy' && selectionText))
      if (items.length > 0) Menu.buildFromTemplate(items).popup({ window })
    })
    // Not loadURL's promise, which rejects when the page sets its own route while it loads.
    this.#loaded = new Promise<void>((resolve) => window.webContents.once('dom-ready', () => resolve()))
    window.loadURL(APP_URL).catch(() => {})
    return window
  }
}
