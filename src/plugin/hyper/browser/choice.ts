import { hyperThemes, type HyperTheme } from '../../../shared/hyper.ts'
import { contained, report } from '../../browser/contain.tsx'
import type { PageScope } from '../../browser/dsh-page.ts'
import type { SavedSettings } from './settings.ts'
import { themes, type Theme } from './themes.ts'

export interface ThemeScope extends PageScope<'slots' | 'connection' | 'locale'> {
  theme: {
    register(theme: Theme): () => void
    getTheme(): { preference: string }
    setTheme: (id: string) => void
    /** Goes back to the look in dsh's settings. */
    adopt?(): void
  }
  on(event: 'theme/change', listener: () => void): unknown
}

/** A copy for the first paint, and for when the service is down. */
const STORAGE_KEY = 'dsh-companion.hyper-theme'

/** The theme that the user chose, kept applied and saved: dsh forgets any but its own at each reload. */
export class ThemeChoice {
  readonly #scope: ThemeScope
  readonly #settings: SavedSettings
  readonly #listeners = new Set<() => void>()
  #current = asTheme(localStorage.getItem(STORAGE_KEY))
  #chosenHere = false

  constructor(scope: ThemeScope, settings: SavedSettings) {
    this.#scope = scope
    this.#settings = settings
    for (const theme of themes) scope.effect(() => scope.theme.register(theme))
    // dsh goes back to its own setting whenever any setting changes.
    scope.on('theme/change', () => queueMicrotask(contained(() => this.#apply())))
    scope.effect(() => this.#yieldToAppearanceRow())
    this.#apply()
    settings
      .get()
      .then((saved) => !this.#chosenHere && this.#show(saved.theme))
      .catch(() => {}) // The copy serves.
  }

  readonly current = (): HyperTheme => this.#current

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  /** Shows it at once, and rejects if it could not be saved. */
  async choose(theme: HyperTheme): Promise<void> {
    this.#chosenHere = true
    this.#show(theme)
    await this.#settings.set('theme', theme)
  }

  #show(theme: HyperTheme): void {
    this.#current = theme
    localStorage.setItem(STORAGE_KEY, theme)
    if (theme === 'dsh') this.#scope.theme.adopt?.()
    this.#apply()
    for (const listener of this.#listeners) listener()
  }

  #apply(): void {
    const { theme } = this.#scope
    if (this.#current !== 'dsh' && theme.getTheme().preference !== this.#current) theme.setTheme(this.#current)
  }

  /** A click on Light or Dark in dsh's own settings is a choice too. */
  #yieldToAppearanceRow(): () => void {
    const { theme } = this.#scope
    const { setTheme } = theme
    theme.setTheme = (id) => {
      if (!themes.some((ours) => ours.id === id)) this.choose('dsh').catch(report)
      setTheme.call(theme, id)
    }
    return () => void (theme.setTheme = setTheme)
  }
}

function asTheme(value: unknown): HyperTheme {
  return hyperThemes.find((theme) => theme === value) ?? 'hyper-ink'
}
