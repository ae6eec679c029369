import path from 'node:path'
import { Menu, Tray, type MenuItemConstructorOptions } from 'electron'
import { appRoot } from '../client/runtime.ts'
import type { TrayState } from './overview.ts'

/** macOS tints a file named Template to suit the menu bar, and Windows picks a size from the .ico. */
function iconOf(state: TrayState): string {
  const ending = process.platform === 'darwin' ? 'Template.png' : process.platform === 'win32' ? '.ico' : '.png'
  return path.join(appRoot, 'resources', 'tray', state + ending)
}

export class TrayIcon {
  readonly #tray = new Tray(iconOf('working'))
  #shown = ''

  constructor(onClick: () => void, onDrop: (files: string[]) => void) {
    // On macOS a click opens the menu.
    if (process.platform !== 'darwin') this.#tray.on('click', onClick)
    this.#tray.on('drop-files', (_, files) => onDrop(files))
  }

  show(state: TrayState, words: string, menu: MenuItemConstructorOptions[]): void {
    // Setting a menu closes it under the pointer on some desktops, so an unchanged one is left alone.
    const shown = JSON.stringify([state, menu])
    if (shown === this.#shown) return
    this.#shown = shown
    this.#tray.setImage(iconOf(state))
    this.#tray.setToolTip(`dsh-companion: ${words}`)
    this.#tray.setContextMenu(Menu.buildFromTemplate(menu))
  }

  /** A click ticks a checkbox before the service has agreed, so the next `show` must redraw. */
  invalidate(): void {
    this.#shown = ''
  }
}
