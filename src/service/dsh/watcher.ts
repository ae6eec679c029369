import { statSync, watch, type FSWatcher } from 'node:fs'
import path from 'node:path'
import { errorCode, isLink, linkTarget } from './files.ts'
import * as layout from './layout.ts'

/** Lets a save, or the making of a profile, finish before we look. */
const SETTLE_MS = 300
/** Only where the system cannot watch: past its limit of watches, or on some network drives. */
const FALLBACK_MS = 3000
const ANY = '*'

/** Calls back soon after anything that concerns us changes in a home, which need not exist yet. */
export class HomeWatcher {
  readonly #home: string
  readonly #onChange: () => void
  readonly #watches = new Map<string, { watcher: FSWatcher; identity: bigint }>()
  #interests = new Map<string, Set<string>>()
  #timer?: NodeJS.Timeout

  /** Also calls back once to begin with. */
  constructor(home: string, onChange: () => void) {
    this.#home = home
    this.#onChange = onChange
    this.#lookIn(0)
  }

  close(): void {
    clearTimeout(this.#timer)
    for (const folder of this.#watches.keys()) this.#drop(folder)
  }

  #lookIn(delay: number): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      try {
        this.#renewWatches()
      } catch (error) {
        this.#lookIn(errorCode(error) === 'ENOENT' ? SETTLE_MS : FALLBACK_MS)
      }
      this.#onChange()
    }, delay).unref()
  }

  /** Watches that still hold are kept: on macOS each new one restarts them all, and events are lost meanwhile. */
  #renewWatches(): void {
    this.#interests = interests(this.#home)
    for (const [folder, { identity }] of this.#watches) {
      if (!this.#interests.has(folder) || identityOf(folder) !== identity) this.#drop(folder)
    }
    const unwatched = [...this.#interests.keys()].filter((folder) => !this.#watches.has(folder))
    for (const folder of unwatched) this.#watch(folder)
    // For what happened before the new watches took hold.
    if (unwatched.length > 0) this.#lookIn(SETTLE_MS)
  }

  #watch(folder: string): void {
    const identity = identityOf(folder)
    const onGone = (): void => {
      this.#drop(folder)
      this.#lookIn(SETTLE_MS)
    }
    const watcher = watch(folder, { persistent: false }, (_, name) => {
      const names = this.#interests.get(folder)
      if (name !== null && nameOf(name) === nameOf(folder)) onGone()
      else if (name === null || names?.has(ANY) || names?.has(nameOf(name))) this.#lookIn(SETTLE_MS)
    })
    this.#watches.set(folder, { watcher: watcher.on('error', onGone), identity })
  }

  #drop(folder: string): void {
    this.#watches.get(folder)?.watcher.close()
    this.#watches.delete(folder)
  }
}

/** Windows and macOS take `Settings.yaml` for `settings.yaml`. */
function nameOf(file: string): string {
  return path.basename(file).toLowerCase()
}

/** Tells a folder from one that was moved into its place. */
function identityOf(folder: string): bigint {
  return statSync(folder, { bigint: true }).ino
}

/** Folders, each with the names that matter in it. No watch is recursive, which keeps conversations and packages out. */
function interests(home: string): Map<string, Set<string>> {
  const folders = new Map<string, Set<string>>()
  const add = (file: string): void => {
    const folder = path.dirname(file)
    if (folders.has(folder)) folders.get(folder)?.add(nameOf(file))
    else if (layout.isFolder(folder)) folders.set(folder, new Set([nameOf(file)]))
    else if (folder !== file) add(folder)
  }
  const places = ['profiles', `profiles/${ANY}`, layout.PLUGIN_FOLDER, `${layout.PLUGIN_FOLDER}/${ANY}`]
  // By its real path: Node can abort on Windows when it watches a short name such as ADMINI~1.
  const root = layout.realPath(home)
  for (const place of [...layout.configFiles(home), ...places]) {
    const file = path.join(root, place)
    add(file)
    if (isLink(file)) add(linkTarget(file))
  }
  return folders
}
