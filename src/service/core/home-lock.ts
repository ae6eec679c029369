import { chmodSync, mkdirSync } from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { CompanionError, messageOf } from '../../shared/errors.ts'

const SQLITE_BUSY = 5

/**
 * Makes this process the only service of a home, and returns the undo.
 * SQLite supplies an OS file lock on every system, which a crash cannot leave behind.
 */
export function lockHome(home: string): () => void {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 })
    chmodSync(home, 0o700)
    // The short wait settles two services that start in the same instant, and outlasts one that is just leaving.
    const lock = new DatabaseSync(path.join(home, 'service.lock'), { timeout: 300 })
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE')
    return () => lock.close()
  } catch (cause) {
    if ((cause as { errcode?: number }).errcode === SQLITE_BUSY) {
      throw new CompanionError('conflict', `A service already runs for ${home}.`)
    }
    throw new CompanionError('file_unwritable', `Cannot use ${home}: ${messageOf(cause)}`, { cause })
  }
}
