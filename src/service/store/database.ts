import { appendFileSync, existsSync, statSync } from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import { CompanionError, messageOf } from '../../shared/errors.ts'
import type { Core } from '../core/index.ts'
import { setAside } from '../core/set-aside.ts'

const SQLITE_CORRUPT = 11
const SQLITE_NOTADB = 26
/** Reading every page of a larger file would slow each start, so that is done only after a crash. */
const ALWAYS_CHECKED_BYTES = 200_000_000

/**
 * Opens a database and brings it up to date; migration N leads to format version N + 1.
 * A damaged file is set aside. One from a newer app is refused untouched.
 */
export function openDatabase(
  file: string,
  migrations: readonly string[],
  core: Pick<Core, 'events' | 'onClose'>,
): DatabaseSync {
  let db: DatabaseSync
  try {
    db = open(file, migrations)
  } catch (error) {
    if (!isDamage(error)) throw error
    setAside(file, messageOf(error), core.events, ['-wal', '-shm'])
    db = open(file, migrations)
  }
  core.onClose(() => db.close())
  // Cached statements keep SQLite from folding its log into the file on close, so that is asked for first.
  core.onClose(() => db.exec('PRAGMA journal_mode = DELETE'))
  return db
}

export function transaction<Result>(db: DatabaseSync, work: () => Result): Result {
  db.exec('BEGIN IMMEDIATE')
  try {
    const result = work()
    db.exec('COMMIT')
    return result
  } catch (error) {
    if (db.isTransaction) db.exec('ROLLBACK')
    throw error
  }
}

function isDamage(error: unknown): boolean {
  const primaryCode = ((error as { errcode?: number }).errcode ?? 0) & 0xff
  return primaryCode === SQLITE_CORRUPT || primaryCode === SQLITE_NOTADB
}

/** Damage past the header would otherwise show only later, as a failure of every call that meets it. */
function assertWhole(db: DatabaseSync): void {
  if (db.prepare('PRAGMA quick_check(1)').get()?.quick_check === 'ok') return
  throw Object.assign(new Error('some of its pages are damaged'), { errcode: SQLITE_CORRUPT })
}

function open(file: string, migrations: readonly string[]): DatabaseSync {
  // Made here for its mode, which SQLite copies to the side files.
  appendFileSync(file, '', { mode: 0o600 })
  const check = statSync(file).size <= ALWAYS_CHECKED_BYTES || existsSync(`${file}-wal`)
  const db = new DatabaseSync(file)
  try {
    const version = Number(db.prepare('PRAGMA user_version').get()?.user_version)
    if (version > migrations.length) {
      throw new CompanionError('data_too_new', `${file} is from a newer dsh-companion. Update the app to use it.`)
    }
    if (check) assertWhole(db)
    // secure_delete: what the user deletes must not stay readable in free pages.
    db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON')
    migrations
      .slice(version)
      .forEach((migration, step) =>
        transaction(db, () => db.exec(`${migration}; PRAGMA user_version = ${version + step + 1}`)),
      )
    return db
  } catch (error) {
    db.close()
    throw error
  }
}
