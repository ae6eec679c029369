import type { DatabaseSync, SQLTagStore } from 'node:sqlite'
import { setImmediate } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import type { HistoryEntry, HistoryPage, UsageDay } from '../../shared/api/history.ts'
import { CompanionError } from '../../shared/errors.ts'
import type { Core } from '../core/index.ts'
import { transaction } from '../store/database.ts'
import type { ImageStore } from './image-store.ts'
import type { Pins } from './pins.ts'

export type NewEntry = Omit<HistoryEntry, 'id' | 'at'>

type Row = Record<'caller' | 'kind' | 'attempts' | 'image_names' | 'prompt' | 'text', string> &
  Record<'id' | 'at' | 'total_ms', number> & { answerer: string | null }

const EXCERPT_LENGTH = 400
const EXCERPT_LEAD = 40
/** Entries searched at a stretch, before other calls get their turn. */
const SLICE = 5000
const DAY_MS = 86_400_000

/** What was asked and what left the machine. Each cached result belongs to an entry, and goes when it goes. */
export class History {
  readonly #core: Core
  readonly #db: DatabaseSync
  readonly #sql: SQLTagStore
  readonly #images: ImageStore
  readonly #pins: Pins
  readonly #unsaved = new LRUCache<string, string>({ maxSize: 10_000_000, sizeCalculation: (json) => json.length })

  constructor(core: Core, db: DatabaseSync, images: ImageStore, pins: Pins) {
    this.#core = core
    this.#db = db
    this.#sql = db.createTagStore()
    this.#images = images
    this.#pins = pins
  }

  cached<Value>(key: string): Value | undefined {
    const json =
      this.#unsaved.get(key) ?? (this.#sql.get`SELECT value FROM cache WHERE key = ${key}`?.value as string | undefined)
    return json === undefined ? undefined : (JSON.parse(json) as Value)
  }

  /** Never throws: a full disk must not cost the caller an answer that was paid for. */
  record(entry: NewEntry, toCache: Record<string, unknown> = {}): void {
    const clean = (value: unknown): string => this.#core.redactor.clean(JSON.stringify(value))
    const values = Object.entries(toCache).map(([key, value]) => [key, clean(value)] as const)
    if (this.#core.settings.current.history.enabled) {
      try {
        transaction(this.#db, () => this.#insert(JSON.parse(clean(entry)) as NewEntry, values))
        for (const [key] of values) this.#unsaved.delete(key)
        this.#core.events.changed('history')
        return
      } catch (error) {
        this.#core.log.warn({ err: error }, 'could not save a history entry')
      }
    }
    for (const [key, json] of values) this.#unsaved.set(key, json)
  }

  async list({
    query = '',
    before = Number.MAX_SAFE_INTEGER,
    limit,
  }: {
    query?: string
    before?: number
    limit: number
  }): Promise<HistoryPage> {
    const words = query.split(/\s+/).filter(Boolean)
    // LIKE rather than a full-text index, which cannot find two-character Chinese words.
    const matches = words.map(
      (_, i) =>
        `AND (${['text', 'prompt', 'image_names'].map((column) => `${column} LIKE ?${i + 3} ESCAPE '\\'`).join(' OR ')})`,
    )
    const patterns = words.map((word) => `%${word.replaceAll(/[\\%_]/g, '\\$&')}%`)
    const inSlice = this.#db.prepare(
      `SELECT * FROM entries WHERE id <= ?1 AND id > ?1 - ${SLICE} ${matches.join(' ')} ORDER BY id DESC LIMIT ?2`,
    )
    const newestBelow = (id: number): number | null =>
      this.#sql.get`SELECT max(id) AS id FROM entries WHERE id < ${id}`?.id as number | null
    const found: HistoryEntry[] = []
    for (let top = newestBelow(before); top !== null; top = newestBelow(top - SLICE + 1)) {
      const rows = inSlice.all(top, limit + 1 - found.length, ...patterns) as Row[]
      found.push(...rows.map((row) => this.#toEntry({ ...row, text: excerpt(row.text, words[0]) })))
      if (found.length > limit) return { entries: found.slice(0, limit), next: found[limit - 1]?.id }
      await setImmediate()
    }
    return { entries: found }
  }

  get(id: number): HistoryEntry {
    const row = this.#sql.get`SELECT * FROM entries WHERE id = ${id}` as Row | undefined
    if (!row) throw new CompanionError('not_found', `There is no history entry ${id}.`)
    return this.#toEntry(row)
  }

  usage(days: number): UsageDay[] {
    const since = new Date(Date.now() - (days - 1) * DAY_MS).setHours(0, 0, 0, 0)
    return this.#sql.all`
      SELECT date(at / 1000, 'unixepoch', 'localtime') AS day, value ->> 'provider' AS provider, count(*) AS calls,
        count(*) FILTER (WHERE value ->> 'status' = 'failed') AS failures,
        round(coalesce(avg(value ->> 'latencyMs') FILTER (WHERE value ->> 'status' = 'ok'), 0)) AS meanLatencyMs,
        total(value ->> 'inputTokens') + total(value ->> 'outputTokens') AS tokens,
        total(value ->> 'bytesSent') AS bytesSent
      FROM entries, json_each(attempts) WHERE at >= ${since} GROUP BY 1, 2 ORDER BY 1, 2` as unknown as UsageDay[]
  }

  async delete(id: number): Promise<void> {
    const images = this.#images.withDerived(this.get(id).images.map((image) => image.id))
    this.#sql.run`
      DELETE FROM entries WHERE id = ${id}
      OR id IN (SELECT entry FROM entry_images WHERE image IN (SELECT value FROM json_each(${JSON.stringify(images)})))`
    await this.#images.remove(images)
    this.#finishDeletion()
  }

  async clear(): Promise<void> {
    this.#sql.run`DELETE FROM entries`
    await this.#images.removeAll()
    this.#finishDeletion()
  }

  /** Applies the cap on entries, and drops images that nothing has referred to for a day, such as unsent drafts. */
  async tidy(): Promise<void> {
    const { maxEntries } = this.#core.settings.current.history
    const { changes } = this.#sql.run`
      DELETE FROM entries WHERE id <= (SELECT id FROM entries ORDER BY id DESC LIMIT 1 OFFSET ${maxEntries})`
    if (changes > 0) this.#core.events.changed('history')
    const unused = this.#sql.all`
      SELECT id FROM images WHERE used_at < ${Date.now() - DAY_MS}
      AND NOT EXISTS (SELECT 1 FROM entry_images WHERE image = images.id)`
    await this.#images.remove(unused.map((row) => row.id as string))
  }

  #finishDeletion(): void {
    this.#unsaved.clear()
    this.#pins.forgetUnsaved()
    // Deleted text would stay readable in the write-ahead log.
    this.#db.exec('PRAGMA wal_checkpoint(TRUNCATE)')
    this.#core.events.changed('history')
  }

  #insert(entry: NewEntry, values: (readonly [string, string])[]): void {
    const { lastInsertRowid: id } = this.#sql.run`
      INSERT INTO entries VALUES (NULL, ${Date.now()}, ${entry.caller}, ${entry.kind}, ${Math.round(entry.totalMs)},
        ${entry.by ? JSON.stringify(entry.by) : null}, ${JSON.stringify(entry.attempts)},
        ${JSON.stringify(entry.images.map((image) => image.name))}, ${entry.prompt}, ${entry.text})`
    entry.images.forEach(
      (image, position) => this.#sql.run`INSERT INTO entry_images VALUES (${id}, ${position}, ${image.id})`,
    )
    for (const [key, json] of values) this.#sql.run`INSERT OR REPLACE INTO cache VALUES (${key}, ${id}, ${json})`
  }

  #toEntry(row: Row): HistoryEntry {
    const names = JSON.parse(row.image_names) as string[]
    const images = this.#sql.all`SELECT image FROM entry_images WHERE entry = ${row.id} ORDER BY position`
    return {
      id: row.id,
      at: row.at,
      caller: row.caller as HistoryEntry['caller'],
      kind: row.kind as HistoryEntry['kind'],
      images: images.map(({ image }, position) => ({
        ...this.#images.info(image as string),
        name: names[position] ?? '',
      })),
      prompt: row.prompt,
      text: row.text,
      by: row.answerer === null ? undefined : (JSON.parse(row.answerer) as HistoryEntry['by']),
      attempts: JSON.parse(row.attempts) as HistoryEntry['attempts'],
      totalMs: row.total_ms,
    }
  }
}

/** The start of the text, or the part where the searched word stands. */
function excerpt(text: string, word = ''): string {
  const start = Math.max(0, text.toLowerCase().indexOf(word.toLowerCase()) - EXCERPT_LEAD)
  return (start > 0 ? '…' : '') + text.slice(start, start + EXCERPT_LENGTH).toWellFormed()
}
