import path from 'node:path'
import type { DatabaseSync, SQLInputValue } from 'node:sqlite'
import type { Snapshot, SnapshotReason } from '../../shared/api/backups.ts'
import type { Core } from '../core/index.ts'
import { openDatabase, transaction } from '../store/database.ts'
import type { Masked } from './key-mask.ts'
import { backupMigrations } from './migrations.ts'

export const BACKUPS_FILE = 'backups.db'

/** A file as a snapshot has it. */
export interface Version {
  file: string
  mode: number
  fingerprint: string
  hasKeys: boolean
}

export interface NewSnapshot {
  home: string
  reason: SnapshotReason
  label?: string
  written: (Omit<Version, 'hasKeys'> & Masked)[]
  removed: string[]
}

interface SnapshotRow {
  id: number
  home: string
  at: number
  reason: SnapshotReason
  label: string | null
  changed: string
  goodFor: string
}

const SELECT_SNAPSHOTS = `SELECT *, (SELECT json_group_array(profile) FROM good WHERE snapshot = id) AS goodFor FROM snapshots`

/** Snapshots in SQLite. Each content is stored once, and a snapshot costs only the files that changed. */
export class SnapshotStore {
  readonly #db: DatabaseSync

  constructor(core: Pick<Core, 'home' | 'events' | 'onClose'>) {
    this.#db = openDatabase(path.join(core.home, BACKUPS_FILE), backupMigrations, core)
    // A snapshot must be on the disk before the change that it guards.
    this.#db.exec('PRAGMA synchronous = FULL')
  }

  get salt(): Uint8Array {
    return this.#all<{ value: Uint8Array }>('SELECT value FROM salt')[0]!.value
  }

  /** Newest first. */
  list(home?: string, limit = -1): Snapshot[] {
    const query = `${SELECT_SNAPSHOTS} WHERE ?1 IS NULL OR home = ?1 ORDER BY id DESC LIMIT ?2`
    return this.#all<SnapshotRow>(query, home ?? null, limit).map(toSnapshot)
  }

  get(id: string): Snapshot | undefined {
    return this.#all<SnapshotRow>(`${SELECT_SNAPSHOTS} WHERE id = ?`, id).map(toSnapshot)[0]
  }

  previousId({ home, id }: Pick<Snapshot, 'home' | 'id'>): number {
    const query = 'SELECT coalesce(max(id), 0) AS id FROM snapshots WHERE home = ? AND id < ?'
    return this.#all<{ id: number }>(query, home, Number(id))[0]!.id
  }

  /** The files of one snapshot, or of the newest. */
  versions(home: string, id = Number.MAX_SAFE_INTEGER): Map<string, Version> {
    const rows = this.#all<Omit<Version, 'hasKeys'> & { hasKeys: number }>(
      `SELECT file, mode, fingerprint, key_references <> '[]' AS hasKeys FROM versions
       WHERE home = ?1 AND since <= ?2 AND (until IS NULL OR until > ?2) ORDER BY file`,
      home,
      id,
    )
    return new Map(rows.map((row) => [row.file, { ...row, hasKeys: row.hasKeys === 1 }]))
  }

  text({ fingerprint }: Version): string {
    const [row] = this.#all<{ bytes: Uint8Array }>('SELECT bytes FROM contents WHERE fingerprint = ?', fingerprint)
    return Buffer.from(row!.bytes).toString('latin1')
  }

  add({ home, reason, label, written, removed }: NewSnapshot, at = Date.now()): Snapshot {
    const changed = [...written.map(({ file }) => file), ...removed].sort()
    return transaction(this.#db, () => {
      const insert = 'INSERT INTO snapshots (home, at, reason, label, changed) VALUES (?, ?, ?, ?, ?) RETURNING id'
      const { id } = this.#all<{ id: number }>(insert, home, at, reason, label ?? null, JSON.stringify(changed))[0]!
      for (const file of changed) {
        this.#all('UPDATE versions SET until = ? WHERE home = ? AND file = ? AND until IS NULL', id, home, file)
      }
      for (const { file, mode, fingerprint, text, keys } of written) {
        const references = JSON.stringify([...keys.keys()])
        this.#all('INSERT INTO versions VALUES (?, ?, ?, NULL, ?, ?, ?)', home, file, id, mode, fingerprint, references)
        this.#all('INSERT OR REPLACE INTO contents VALUES (?, ?)', fingerprint, Buffer.from(text, 'latin1'))
      }
      return this.get(String(id))!
    })
  }

  markGood({ home, id }: Snapshot, profile: string): void {
    this.#all('INSERT OR REPLACE INTO good VALUES (?, ?, ?)', home, profile, Number(id))
  }

  /** Also drops what no other snapshot needs, and lets each survivor tell its changes from the one now before it. */
  remove(home: string, ids: string[]): void {
    transaction(this.#db, () => {
      this.#all('DELETE FROM snapshots WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(ids.map(Number)))
      this.#db.exec(`
        DELETE FROM versions WHERE until IS NOT NULL AND NOT EXISTS
          (SELECT 1 FROM snapshots WHERE snapshots.home = versions.home AND id >= since AND id < until);
        DELETE FROM contents WHERE fingerprint NOT IN (SELECT fingerprint FROM versions)`)
      const next = 'SELECT min(id) AS id FROM snapshots WHERE home = ? AND id > ?'
      for (const id of new Set(ids.map((removed) => this.#all<{ id: number }>(next, home, Number(removed))[0]!.id))) {
        this.#all(
          `UPDATE snapshots SET changed = (SELECT json_group_array(DISTINCT file) FROM versions WHERE home = ?1 AND
             (since > ?2 AND since <= ?3 OR until > ?2 AND until <= ?3)) WHERE id = ?3`,
          home,
          this.previousId({ home, id: String(id) }),
          id,
        )
      }
    })
  }

  isInKeychain(reference: string): boolean {
    return this.#all('SELECT 1 FROM keychain_entries WHERE reference = ?', reference).length > 0
  }

  setInKeychain(reference: string, present: boolean): void {
    if (present) this.#all('INSERT OR IGNORE INTO keychain_entries VALUES (?)', reference)
    else this.#all('DELETE FROM keychain_entries WHERE reference = ?', reference)
  }

  unusedKeys(): string[] {
    const query = 'SELECT reference FROM keychain_entries EXCEPT SELECT value FROM versions, json_each(key_references)'
    return this.#all<{ reference: string }>(query).map(({ reference }) => reference)
  }

  #all<Row>(query: string, ...values: SQLInputValue[]): Row[] {
    return this.#db.prepare(query).all(...values) as Row[]
  }
}

function toSnapshot({ id, label, changed, goodFor, ...row }: SnapshotRow): Snapshot {
  return {
    id: String(id),
    ...row,
    label: label ?? undefined,
    changed: JSON.parse(changed) as string[],
    goodFor: JSON.parse(goodFor) as string[],
    lastKnownGood: goodFor !== '[]',
  }
}
