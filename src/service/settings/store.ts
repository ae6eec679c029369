import { readFileSync, watch, type FSWatcher } from 'node:fs'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import Conf from 'conf'
import { CompanionError, hasCode, messageOf } from '../../shared/errors.ts'
import { SETTINGS_VERSION, settingsSchema, type Settings } from '../../shared/settings/index.ts'
import { valueAt } from '../../shared/value-at.ts'
import type { Events } from '../core/events.ts'
import { setAside } from '../core/set-aside.ts'
import { validate } from '../core/validate.ts'
import { withValueAt } from './key-path.ts'

type Listener = (next: Settings, previous: Settings) => void

const FILE_NAME = 'settings.json'

/** The user's settings: validated, written atomically, and applied live, also when edited by hand. */
export class SettingsStore {
  readonly #file: string
  readonly #conf: Conf
  readonly #watcher: FSWatcher
  readonly #listeners = new Set<Listener>()
  readonly #events: Events
  #current: Settings

  constructor(home: string, events: Events) {
    this.#file = path.join(home, FILE_NAME)
    this.#events = events
    this.#current = this.#readOrSetAside()
    this.#conf = new Conf({ cwd: home, configName: 'settings', configFileMode: 0o600, deserialize: () => ({}) })
    this.#watcher = watch(home, { persistent: false }, (_, name) => {
      if (name === FILE_NAME) this.#adoptOutsideEdit()
    }).on('error', () => {}) // The home was removed; there is nothing left to follow.
  }

  get current(): Settings {
    return this.#current
  }

  /** `change` edits a copy. Nothing is saved unless the result is valid. */
  update(change: (draft: Settings) => void): Settings {
    const draft = structuredClone(this.#current)
    change(draft)
    return this.#save(validate(settingsSchema, draft))
  }

  /** An undefined value brings the default back. */
  set(key: string[], value: unknown): Settings {
    const next = validate(settingsSchema, withValueAt(this.#current, key, value))
    // The schema drops what it does not know, which is how a misspelt key shows.
    if (value !== undefined && valueAt(next, key) === undefined) {
      throw new CompanionError('invalid_request', `There is no setting "${key.join('.')}".`)
    }
    return this.#save(next)
  }

  onChange(listener: Listener): () => void {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  close(): void {
    this.#watcher.close()
  }

  #save(next: Settings): Settings {
    // A hand edit that went wrong is still the user's work, so it is kept before we write.
    this.#readOrSetAside()
    try {
      this.#conf.store = JSON.parse(JSON.stringify({ version: SETTINGS_VERSION, ...next })) as Record<string, unknown>
    } catch (cause) {
      throw new CompanionError('file_unwritable', `Could not save ${this.#file}: ${messageOf(cause)}`, { cause })
    }
    this.#apply(next)
    return next
  }

  #apply(next: Settings): void {
    const previous = this.#current
    if (isDeepStrictEqual(next, previous)) return
    this.#current = next
    for (const listener of this.#listeners) listener(next, previous)
    this.#events.changed('settings')
  }

  #adoptOutsideEdit(): void {
    try {
      const edited = this.#read()
      if (edited) this.#apply(edited)
    } catch {
      // An editor may be halfway through saving; the settings in force stay.
    }
  }

  #readOrSetAside(): Settings {
    try {
      return this.#read() ?? settingsSchema.parse({})
    } catch (error) {
      if (hasCode(error, 'data_too_new', 'file_unreadable')) throw error
      setAside(this.#file, messageOf(error), this.#events)
      // The lost file may have said "this machine only"; with it go the providers, so nothing can be sent.
      return settingsSchema.parse({})
    }
  }

  #read(): Settings | undefined {
    let bytes: Buffer
    try {
      bytes = readFileSync(this.#file)
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return undefined
      throw new CompanionError('file_unreadable', `Could not read ${this.#file}: ${messageOf(cause)}`, { cause })
    }
    const stored = JSON.parse(new TextDecoder().decode(bytes)) as { version?: number }
    if ((stored.version ?? SETTINGS_VERSION) > SETTINGS_VERSION) {
      throw new CompanionError('data_too_new', `${this.#file} is from a newer dsh-companion. Update the app to use it.`)
    }
    return validate(settingsSchema, stored)
  }
}
