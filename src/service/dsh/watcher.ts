import { watch, type FSWatcher } from 'node:fs'
import path from 'node:path'
import { errorCode, isLink, linkTarget } from './files.ts'
import * as layout from './layout.ts'

/** Lets a save, or the making of a profile, finish before we look. */
const SETTLE_MS = 300
/** Only where the system cannot watch: past its limit of watches, or on some network drives. */
const FALLBACK_MS = 3000

/** Calls back soon after anything that concerns us changes in a home, which need not exist yet. */
export class HomeWatcher {
  readonly #home: string
  readonly #onChange: () => void
  #watchers: FSWatcher[] = []
  #timer?: NodeJS.Timeout

  /** Also calls back once to begin with. */
  constructor(home: string, onChange: () => void) {
    this.#home = home
    this.#onChange = onChange
    this.#lookIn(0)
  }

  close(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    for (const watcher of this.#watchers.splice(0)) watcher.close()
  }

  #lookIn(delay: number): void {
    this.#timer ??= setTimeout(() => {
      // Folders come, go and are replaced, so all watches are made anew, and before the files are read.
      this.close()
      try {
        for (const [folder, names] of interests(this.#home)) this.#watch(folder, names)
      } catch (error) {
        this.#lookIn(errorCode(error) === 'ENOENT' ? SETTLE_MS : FALLBACK_MS)
      }
      this.#onChange()
    }, delay).unref()
  }

  #watch(folder: string, names: Set<string>): void {
    const watcher = watch(folder, { persistent: false }, (_, name) => {
      if (name === null || names.has(ANY) || names.has(name) || name === path.basename(folder)) this.#lookIn(SETTLE_MS)
    })
    this.#watchers.push(watcher.on('error', () => this.#lookIn(SETTLE_MS)))
  }
}

const ANY = '*'

/** Folders, each with the names that matter in it. No watch is recursive, which keeps conversations and packages out. */
function interests(home: string): Map<string, Set<string>> {
  const folders = new Map<string, Set<string>>()
  const add = (file: string): void => {
    const folder = path.dirname(file)
    if (folders.has(folder)) folders.get(folder)?.add(path.basename(file))
    else if (layout.isFolder(folder)) folders.set(folder, new Set([path.basename(file)]))
    else if (folder !== file) add(folder)
  }
  const places = ['profiles', `profiles/${ANY}`, layout.PLUGIN_FOLDER, `${layout.PLUGIN_FOLDER}/${ANY}`]
  for (const place of [...layout.configFiles(home), ...places]) {
    const file = path.join(home, place)
    add(file)
    if (isLink(file)) add(linkTarget(file))
  }
  return folders
}
