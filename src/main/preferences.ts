import { EventEmitter } from 'node:events'
import { globalShortcut, type Size } from 'electron'
import Store from 'electron-store'
import type { DesktopPreferences, DesktopState } from '../shared/desktop.ts'

const defaults: DesktopPreferences & Size = {
  shortcut: 'CommandOrControl+Alt+Shift+D',
  keepOnTop: false,
  notifications: true,
  width: 920,
  height: 640,
}

/** What only the tray app cares about. Everything else is a setting of the service. */
export class Preferences extends EventEmitter<{ changed: []; shortcut: [] }> {
  readonly #store = new Store<Record<string, unknown>>({
    name: 'preferences',
    configFileMode: 0o600,
    clearInvalidConfig: true,
  })
  #values = withKnown(defaults, this.#store.store)
  #shortcutActive = this.#registerShortcut()

  get state(): DesktopState {
    const { shortcut, keepOnTop, notifications } = this.#values
    return { shortcut, keepOnTop, notifications, shortcutActive: this.#shortcutActive }
  }

  get size(): Size {
    return { width: this.#values.width, height: this.#values.height }
  }

  set size(size: Size) {
    try {
      this.#save(size)
    } catch {
      // A full disk must not keep the window from closing.
    }
  }

  change(change: Partial<DesktopPreferences>): DesktopState {
    this.#save(change)
    if ('shortcut' in change) this.#shortcutActive = this.#registerShortcut()
    this.emit('changed')
    return this.state
  }

  #save(change: object): void {
    const values = withKnown(this.#values, change)
    this.#store.store = { ...values }
    this.#values = values
  }

  #registerShortcut(): boolean {
    globalShortcut.unregisterAll()
    const { shortcut } = this.#values
    try {
      return shortcut !== '' && globalShortcut.register(shortcut, () => this.emit('shortcut'))
    } catch {
      return false // Not an accelerator.
    }
  }
}

/** Takes from `change`, which comes from a page or a file, only values that `current` has with the same type. */
function withKnown<Values extends object>(current: Values, change: object): Values {
  const known = Object.entries(change).filter(
    ([key, value]) => Object.hasOwn(current, key) && typeof value === typeof current[key as keyof Values],
  )
  return { ...current, ...Object.fromEntries(known) }
}
