import { homedir } from 'node:os'
import path from 'node:path'
import type { DshHome } from '../../shared/api/dsh.ts'
import { CompanionError } from '../../shared/errors.ts'
import type { SettingsStore } from '../settings/store.ts'
import { isFolder, realPath } from './layout.ts'

export type KnownHome = Pick<DshHome, 'path' | 'source'>

/** The dsh homes that we look after. */
export class KnownHomes {
  readonly #settings: SettingsStore

  constructor(settings: SettingsStore) {
    this.#settings = settings
  }

  /** The default one first, whether or not each exists. Two spellings of one folder count once. */
  get all(): KnownHome[] {
    const fromEnv = process.env.DSH_HOME?.trim() ? process.env.DSH_HOME : undefined
    const candidates: KnownHome[] = [
      ...(fromEnv ? [{ path: absolute(fromEnv), source: 'env' as const }] : []),
      { path: absolute('~/.dsh'), source: 'default' },
      ...this.#settings.current.dshHomes.map((home) => ({ path: absolute(home), source: 'added' as const })),
    ]
    // Backups are filed under the spelling, so the remembered one holds however the service was started.
    return [...Map.groupBy(candidates, (home) => realPath(home.path)).values()].map((same) => ({
      path: (same.find(({ source }) => source === 'added') ?? same[0]!).path,
      source: same[0]!.source,
    }))
  }

  /** What a user expects to see: `~/.dsh` is left out when it is neither in use nor there. */
  get listed(): KnownHome[] {
    return this.all.filter((home, index) => index === 0 || home.source === 'added' || isFolder(home.path))
  }

  /** The home that a call means, spelt as we know it. */
  find(folder?: string): KnownHome {
    if (folder === undefined) return this.all[0]!
    const wanted = absolute(folder)
    return this.all.find((home) => realPath(home.path) === realPath(wanted)) ?? { path: wanted, source: 'added' }
  }

  /** True for a home that the user added or connected. */
  isRemembered(home: string): boolean {
    return this.#settings.current.dshHomes.some((listed) => realPath(absolute(listed)) === realPath(home))
  }

  remember(home: string): void {
    if (!this.isRemembered(home)) this.#settings.update((draft) => void draft.dshHomes.push(home))
  }

  forget(home: string): void {
    if (!this.isRemembered(home)) throw new CompanionError('not_found', `${home} is not a home that you added.`)
    this.#settings.update((draft) => {
      draft.dshHomes = draft.dshHomes.filter((listed) => realPath(absolute(listed)) !== realPath(home))
    })
  }
}

export function assertHomeExists(home: string): void {
  if (!isFolder(home)) throw new CompanionError('not_found', `There is no dsh home at ${home}.`)
}

/** dsh, too, reads a leading `~` as the user's folder. */
function absolute(folder: string): string {
  return path.resolve(folder.replace(/^~(?=$|[/\\])/, () => homedir()))
}
