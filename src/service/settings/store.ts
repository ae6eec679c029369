import { existsSync, rmSync, watch, writeFileSync, type FSWatcher } from 'node:fs'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import Conf from 'conf'
import { CompanionError, messageOf } from '../../shared/errors.ts'
import { settingsSchema, type Settings } from '../../shared/settings/index.ts'
import type { Events } from '../core/events.ts'
import { setAside } from '../core/set-aside.ts'
import { validate } from '../core/validate.ts'
import { namesBesides, readSettingsFile, toStored } from './file.ts'
import { withValueAt } from './key-path.ts'

type Listener = (next: Settings, previous: Settings) => void

const FILE_NAME = 'settings.json'
const MISTAKE = 'settings_mistake'
/** An editor empties the file before it fills it, which is no mistake. */
const SAVE_TIME_MS = 300

/** The user's settings: validated, written atomically, and applied live, also when edited by hand. */
export class SettingsStore {
  readonly #file: string
  /** A copy of the settings in force, so that a slip in a hand edit costs none of them at the next start. */
  readonly #lastGood: string
  readonly #conf: Conf
  readonly #watcher: FSWatcher
  readonly #listeners = new Set<Listener>()
  readonly #events: Events
  #current: Settings
  #settling: NodeJS.Timeout | undefined

  constructor(home: string, events: Events) {
    this.#file = path.join(home, FILE_NAME)
    this.#lastGood = path.join(home, `${FILE_NAME}.last-good`)
    this.#events = events
    if (!existsSync(this.#file)) rmSync(this.#lastGood, { force: true })
    const { settings: lastGood } = readSettingsFile(this.#lastGood)
    this.#current = lastGood ?? settingsSchema.parse({})
    const mistake = this.#adoptFile()
    if (mistake && lastGood) this.#keepInForce(mistake)
    else if (mistake) setAside(this.#file, mistake, events)
    this.#conf = new Conf({ cwd: home, configName: 'settings', configFileMode: 0o600, deserialize: () => ({}) })
    this.#watcher = watch(home, { persistent: false }, (_, name) => {
      if (name === FILE_NAME) this.#followEdit()
    }).on('error', () => {}) // The home was removed; there is nothing left to follow.
  }

  get current(): Settings {
    return this.#current
  }

  /** `change` edits a copy. Nothing is saved unless the result is valid. */
  update(change: (draft: Settings) => void): Settings {
    return this.#save((current) => {
      const draft = structuredClone(current)
      change(draft)
      return validate(settingsSchema, draft)
    })
  }

  /** An undefined value brings the default back. */
  set(key: string[], value: unknown): Settings {
    return this.#save((current) => {
      const wanted = withValueAt(current, key, value)
      const next = validate(settingsSchema, wanted)
      const [unknown] = namesBesides(wanted, next)
      if (!unknown) return next
      const name = key.join('.').startsWith(unknown) ? key.join('.') : unknown
      throw new CompanionError('invalid_request', `There is no setting "${name}".`)
    })
  }

  onChange(listener: Listener): () => void {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  close(): void {
    this.#watcher.close()
    clearTimeout(this.#settling)
  }

  #save(change: (current: Settings) => Settings): Settings {
    const mistake = this.#adoptFile()
    const next = change(this.#current)
    // A hand edit that went wrong is still the user's work, so it is kept before we write.
    if (mistake) setAside(this.#file, mistake, this.#events)
    try {
      this.#conf.store = toStored(next)
    } catch (cause) {
      throw new CompanionError('file_unwritable', `Could not save ${this.#file}: ${messageOf(cause)}`, { cause })
    }
    this.#events.clearNotice(MISTAKE)
    this.#apply(next)
    return next
  }

  #apply(next: Settings): void {
    const previous = this.#current
    if (isDeepStrictEqual(toStored(next), toStored(previous))) return
    this.#current = next
    try {
      writeFileSync(this.#lastGood, JSON.stringify(toStored(next)), { mode: 0o600 })
    } catch {
      // A full disk must not keep a setting from applying.
    }
    for (const listener of this.#listeners) listener(next, previous)
    this.#events.changed('settings')
  }

  /** Applies what the file holds now, or gives the mistake that keeps it from being used. */
  #adoptFile(): string | undefined {
    const { settings, mistake, unknown = [], asksForLocalOnly } = readSettingsFile(this.#file)
    if (settings) this.#apply(settings)
    // A slip elsewhere in the file must not send images where the user has just forbidden it.
    if (asksForLocalOnly) this.#apply({ ...this.#current, localOnly: true })
    if (unknown.length > 0) this.#tell(`has names that are no setting, and are ignored: ${unknown.join(', ')}.`)
    else if (!mistake) this.#events.clearNotice(MISTAKE)
    return mistake
  }

  #followEdit(): void {
    clearTimeout(this.#settling)
    let mistake: string | undefined
    try {
      mistake = this.#adoptFile()
    } catch (error) {
      mistake = messageOf(error)
    }
    if (mistake) this.#settling = setTimeout(() => this.#keepInForce(mistake), SAVE_TIME_MS).unref()
  }

  #keepInForce(mistake: string): void {
    this.#tell(`is not applied (${mistake}). The last good settings hold until you correct it or change a setting.`)
  }

  #tell(what: string): void {
    this.#events.raiseNotice({ id: MISTAKE, code: MISTAKE, subject: this.#file, message: `${this.#file} ${what}` })
  }
}
