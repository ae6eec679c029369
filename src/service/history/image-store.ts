import { createHash } from 'node:crypto'
import { constants, mkdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import path from 'node:path'
import type { DatabaseSync, SQLTagStore } from 'node:sqlite'
import { setImmediate } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import type { StoredImage } from '../../shared/api/images.ts'
import { CompanionError } from '../../shared/errors.ts'
import { InFlight } from '../core/in-flight.ts'
import type { Core } from '../core/index.ts'
import type { EncodedImage, ImageEngine, ImageFile, ImageInput, ImageLimits } from '../images/types.ts'

export interface PutOptions {
  signal?: AbortSignal
  /** The images that this one was made from. Deleting any of them deletes it too. */
  sources?: string[]
}

type Picture = Pick<EncodedImage, 'data' | 'mediaType'>

const views: Record<'preview' | 'thumbnail', ImageLimits> = {
  thumbnail: { minSide: 1, maxSide: 320, maxPixels: 320 * 320, maxBytes: 60_000 },
  preview: { minSide: 1, maxSide: 16_000, maxPixels: 9_000_000, maxBytes: 8_000_000 },
}
/** Hashed at a stretch, before other calls get their turn. */
const HASH_SLICE_BYTES = 2_000_000

/** Originals by content, for follow-up questions: on disk under a size cap, or in memory while history is off. */
export class ImageStore {
  readonly #core: Core
  readonly #sql: SQLTagStore
  readonly #engine: ImageEngine
  readonly #folder: string
  readonly #storing = new InFlight<StoredImage>()
  readonly #unsaved = new LRUCache<string, { image: StoredImage; data: Uint8Array }>({
    maxSize: 400_000_000,
    sizeCalculation: ({ data }) => data.length,
    ttl: 30 * 60_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  })
  #bytesOnDisk: number | undefined

  constructor(core: Core, db: DatabaseSync, engine: ImageEngine) {
    this.#core = core
    this.#sql = db.createTagStore()
    this.#engine = engine
    this.#folder = path.join(core.home, 'images')
  }

  async put(
    file: ImageFile,
    { signal = new AbortController().signal, sources = [] }: PutOptions = {},
  ): Promise<StoredImage> {
    const id = await digest(file.data)
    const image = await this.#storing.join(`${id}/${file.name}`, { signal }, (shared) =>
      this.#store(id, file, shared.signal),
    )
    for (const source of sources) {
      this.#sql.run`
        INSERT OR IGNORE INTO derivations SELECT s.id, d.id FROM images s, images d WHERE s.id = ${source} AND d.id = ${id}`
    }
    return image
  }

  /** Takes an id or its start. What is known of an image outlives its evicted file. */
  info(idStart: string): StoredImage {
    const unsaved = this.#unsaved.find((_, id) => id.startsWith(idStart))?.image
    const image = unsaved ?? this.#saved(idStart)
    if (!image) throw unknownImage(idStart)
    return image
  }

  /** Fails with `image_unknown` once the file was evicted; the caller can then send it again. */
  async open(idStart: string): Promise<ImageInput & StoredImage> {
    const image = this.info(idStart)
    const data = this.#unsaved.get(image.id)?.data
    if (data) return { ...image, data }
    if (!(await this.#isWhole(image))) throw unknownImage(idStart)
    return { ...image, path: this.#fileOf(image) }
  }

  async read(idStart: string): Promise<Uint8Array> {
    const file = await this.open(idStart)
    return 'data' in file ? file.data : readFile(file.path)
  }

  /** Undefined for an image that is held in memory only. */
  pathOf(idStart: string): string | undefined {
    const image = this.info(idStart)
    return this.#unsaved.has(image.id) ? undefined : this.#fileOf(image)
  }

  async view(idStart: string, view: keyof typeof views, signal?: AbortSignal): Promise<Picture> {
    const { id } = this.info(idStart)
    const kept =
      view === 'thumbnail' && this.#sql.get`SELECT data, media_type AS mediaType FROM thumbnails WHERE image = ${id}`
    if (kept) return kept as Picture
    const { data, mediaType } = await this.#engine.render(await this.open(id), views[view], signal)
    if (view === 'thumbnail' && this.#core.settings.current.history.enabled) {
      this.#sql.run`INSERT OR IGNORE INTO thumbnails SELECT id, ${mediaType}, ${data} FROM images WHERE id = ${id}`
    }
    return { data, mediaType }
  }

  /** These images and everything that was made from them. */
  withDerived(ids: string[]): string[] {
    return this.#sql.all`
      WITH RECURSIVE family (id) AS (
        SELECT value FROM json_each(${JSON.stringify(ids)})
        UNION SELECT derived FROM derivations JOIN family ON source = family.id)
      SELECT id FROM family`.map((row) => row.id as string)
  }

  /** No entry may refer to them any more. Files go first, so that a crash leaves none without its row. */
  async remove(ids: string[]): Promise<void> {
    for (const id of ids) {
      this.#unsaved.delete(id)
      const image = this.#saved(id)
      if (image) await this.#dropFile(image)
    }
    this.#sql.run`
      DELETE FROM images WHERE id IN (SELECT value FROM json_each(${JSON.stringify(ids)}))
      AND NOT on_disk AND NOT EXISTS (SELECT 1 FROM entry_images WHERE image = images.id)`
  }

  /** No entry may be left. */
  async removeAll(): Promise<void> {
    this.#unsaved.clear()
    this.#bytesOnDisk = undefined
    this.#sql.run`DELETE FROM images`
    await rm(this.#folder, { recursive: true, force: true })
  }

  async #store(id: string, file: ImageFile, signal: AbortSignal): Promise<StoredImage> {
    const known = this.#unsaved.get(id)?.image ?? this.#saved(id)
    const { format, width, height, frames } = known ?? (await this.#engine.inspect(file, signal))
    const image: StoredImage = { id, name: file.name, format, width, height, frames, bytes: file.data.length }
    if (this.#core.settings.current.history.enabled) {
      try {
        await this.#save(image, file.data)
        this.#unsaved.delete(id)
        return image
      } catch (error) {
        this.#core.log.warn({ err: error }, 'could not save an image; holding it in memory')
      }
    }
    this.#unsaved.set(id, { image, data: file.data })
    return image
  }

  async #save(image: StoredImage, data: Uint8Array): Promise<void> {
    const { id, name, format, width, height, frames, bytes } = image
    const row = this.#sql.get`
      INSERT INTO images VALUES (${id}, ${name}, ${format}, ${width}, ${height}, ${frames}, ${bytes}, 0, ${Date.now()})
      ON CONFLICT DO UPDATE SET name = excluded.name, used_at = excluded.used_at RETURNING on_disk`
    if (row?.on_disk && (await this.#isWhole(image))) return
    await mkdir(this.#folder, { recursive: true, mode: 0o700 })
    // Never truncated first: a reader of the same content may be at work on it.
    await writeFile(this.#fileOf(image), data, { mode: 0o600, flag: constants.O_WRONLY | constants.O_CREAT })
    this.#markOnDisk(image, true)
    await this.#evictBeyondCap(id)
  }

  async #isWhole(image: StoredImage): Promise<boolean> {
    return (await stat(this.#fileOf(image)).catch(() => undefined))?.size === image.bytes
  }

  async #evictBeyondCap(keep: string): Promise<void> {
    const cap = this.#core.settings.current.history.maxImageMegabytes * 1e6
    while (this.#countBytesOnDisk() > cap) {
      const oldest = this.#sql.get`SELECT id FROM images WHERE on_disk AND id <> ${keep} ORDER BY used_at LIMIT 1`
      const image = oldest && this.#saved(oldest.id as string)
      if (!image) return
      // The history keeps showing the picture after its original is gone.
      await this.view(image.id, 'thumbnail').catch(() => undefined)
      await this.#dropFile(image)
    }
  }

  async #dropFile(image: StoredImage): Promise<void> {
    await rm(this.#fileOf(image), { force: true })
    this.#markOnDisk(image, false)
  }

  #markOnDisk({ id, bytes }: StoredImage, onDisk: boolean): void {
    const before = this.#countBytesOnDisk()
    const flag = Number(onDisk)
    const { changes } = this.#sql.run`UPDATE images SET on_disk = ${flag} WHERE id = ${id} AND on_disk <> ${flag}`
    if (changes > 0) this.#bytesOnDisk = before + (onDisk ? bytes : -bytes)
  }

  #countBytesOnDisk(): number {
    this.#bytesOnDisk ??= Number(this.#sql.get`SELECT total(bytes) AS bytes FROM images WHERE on_disk`?.bytes)
    return this.#bytesOnDisk
  }

  #saved(idStart: string): StoredImage | undefined {
    return this.#sql.get`
      SELECT id, name, format, width, height, frames, bytes FROM images
      WHERE id >= ${idStart} AND id < ${`${idStart}g`} LIMIT 1` as StoredImage | undefined
  }

  #fileOf({ id, format }: StoredImage): string {
    return path.join(this.#folder, `${id}.${format}`)
  }
}

async function digest(data: Uint8Array): Promise<string> {
  const hash = createHash('sha256')
  for (let at = 0; at < data.length; at += HASH_SLICE_BYTES) {
    if (at > 0) await setImmediate()
    hash.update(data.subarray(at, at + HASH_SLICE_BYTES))
  }
  return hash.digest('hex')
}

function unknownImage(id: string): CompanionError {
  return new CompanionError('image_unknown', `Image ${id} is not in the companion's store. Send it again.`, {
    details: { id },
  })
}
