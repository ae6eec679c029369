import path from 'node:path'
import type { DatabaseSync } from 'node:sqlite'
import type { Core } from '../core/index.ts'
import { openDatabase } from '../store/database.ts'

const migrations = ['CREATE TABLE sessions (conversation TEXT PRIMARY KEY, session TEXT NOT NULL) WITHOUT ROWID']

/** Which of hyper's sessions a conversation is in. It starts in the one of its own id; `/mode` and others move it. */
export class SessionIds {
  readonly #db: DatabaseSync

  constructor(core: Core) {
    this.#db = openDatabase(path.join(core.home, 'hyper.db'), migrations, core)
  }

  of(conversation: string): string {
    const row = this.#db.prepare('SELECT session FROM sessions WHERE conversation = ?').get(conversation)
    return String(row?.session ?? conversation)
  }

  follow(conversation: string, session: string): void {
    if (session === this.of(conversation)) return
    this.#db.prepare('INSERT OR REPLACE INTO sessions VALUES (?, ?)').run(conversation, session)
  }
}
