import path from 'node:path'
import type { Snapshot, SnapshotReason } from '../../shared/api/backups.ts'
import { hasCode } from '../../shared/errors.ts'
import type { Core } from '../core/index.ts'
import type { Draft } from '../dsh/draft.ts'
import { unwritable } from '../dsh/job.ts'
import { configFiles } from '../dsh/layout.ts'
import type { Secrets } from '../secrets/index.ts'
import { KeyMask } from './key-mask.ts'
import { KeyVault } from './key-vault.ts'
import { BACKUPS_FILE, SnapshotStore, type NewSnapshot } from './store.ts'
import { thinnedAway } from './thinning.ts'

const THINNING_INTERVAL_MS = 3_600_000

type Difference = Pick<NewSnapshot, 'written' | 'removed'>

/** Takes snapshots of a home's configuration. The database opens at first use. */
export class Snapshots {
  readonly #core: Core
  readonly #secrets: Secrets
  readonly #thinnedAt = new Map<string, number>()
  #opened?: { store: SnapshotStore; mask: KeyMask; vault: KeyVault }
  #closeStore?: () => unknown

  constructor(core: Core, secrets: Secrets) {
    this.#core = core
    this.#secrets = secrets
  }

  get parts(): { store: SnapshotStore; mask: KeyMask; vault: KeyVault } {
    if (!this.#opened) {
      const { home, events, redactor, log } = this.#core
      const store = new SnapshotStore({ home, events, onClose: (close) => void (this.#closeStore = close) })
      this.#opened = { store, mask: new KeyMask(store.salt, redactor), vault: new KeyVault(this.#secrets, store, log) }
    }
    return this.#opened
  }

  /** Of the files as the draft found them, without its edits. */
  async take(draft: Draft, reason: SnapshotReason, label?: string): Promise<Snapshot> {
    try {
      return await this.#add({ home: draft.home, reason, label, ...(await this.#compare(draft)) })
    } catch (error) {
      throw hasCode(error, 'data_too_new') ? error : unwritable(path.join(this.#core.home, BACKUPS_FILE), error)
    }
  }

  /** The snapshot that holds the present state, which is a new one only if it has to be. */
  async takeIfChanged(draft: Draft): Promise<Snapshot | undefined> {
    const [newest] = this.parts.store.list(draft.home, 1)
    const difference = await this.#compare(draft)
    if (difference.written.length + difference.removed.length === 0) return newest
    return this.#add({ home: draft.home, reason: newest ? 'change' : 'first', ...difference })
  }

  close(): void {
    this.#closeStore?.()
  }

  async #add(content: NewSnapshot): Promise<Snapshot> {
    const snapshot = this.parts.store.add(content)
    if (snapshot.at - (this.#thinnedAt.get(content.home) ?? 0) > THINNING_INTERVAL_MS) {
      this.#thinnedAt.set(content.home, snapshot.at)
      await this.#thin(content.home).catch((error: unknown) => this.#core.log.warn({ err: error }, 'thinning failed'))
    }
    this.#core.events.changed('backups')
    return snapshot
  }

  async #thin(home: string): Promise<void> {
    const { store, vault } = this.parts
    const ids = thinnedAway(store.list(home), Date.now()).map(({ id }) => id)
    if (ids.length > 0) store.remove(home, ids)
    await vault.dropUnused()
  }

  /** Against the newest snapshot. Keys are put away first, those of unchanged files too: the keychain may be new. */
  async #compare(draft: Draft): Promise<Difference> {
    const { store, mask, vault } = this.parts
    const unseen = store.versions(draft.home)
    const written: Difference['written'] = []
    const keys: [string, string][] = []
    for (const file of configFiles(draft.home)) {
      const last = unseen.get(file)
      try {
        const state = draft.original(file)
        if (!state) continue
        const fingerprint = mask.fingerprint(state.bytes)
        const changed = fingerprint !== last?.fingerprint || state.mode !== last.mode
        if (changed || last.hasKeys) {
          const masked = mask.apply(file, state.bytes)
          keys.push(...masked.keys)
          if (changed) written.push({ file, mode: state.mode, fingerprint, ...masked })
        }
      } catch (error) {
        // Its last content stays, so one bad file does not stop the backup of the others.
        if (!hasCode(error, 'file_unreadable')) throw error
      }
      unseen.delete(file)
    }
    await vault.keep(keys)
    return { written, removed: [...unseen.keys()] }
  }
}
