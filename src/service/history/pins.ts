import type { DatabaseSync, SQLTagStore } from 'node:sqlite'
import { LRUCache } from 'lru-cache'
import type { ConversationReading } from '../../shared/api/vision.ts'
import type { Core } from '../core/index.ts'

export interface Pin extends ConversationReading {
  /** The turn that last tried to read the image. */
  turn: string
}

/** The text that a conversation's model has already seen for an image. */
export class Pins {
  readonly #core: Core
  readonly #sql: SQLTagStore
  readonly #unsaved = new LRUCache<string, Pin>({ max: 2000 })

  constructor(core: Core, db: DatabaseSync) {
    this.#core = core
    this.#sql = db.createTagStore()
  }

  get(image: string, conversation: string): Pin | undefined {
    const unsaved = this.#unsaved.get(`${image}/${conversation}`)
    if (unsaved) return unsaved
    const row = this.#sql
      .get`SELECT text, turn, final FROM pins WHERE image = ${image} AND conversation = ${conversation}`
    return row && { text: row.text as string, turn: row.turn as string, final: row.final === 1 }
  }

  set(image: string, conversation: string, pin: Pin): void {
    const key = `${image}/${conversation}`
    this.#unsaved.set(key, pin)
    if (!this.#core.settings.current.history.enabled) return
    try {
      const { changes } = this.#sql.run`
        INSERT OR REPLACE INTO pins SELECT id, ${conversation}, ${pin.turn}, ${Number(pin.final)}, ${pin.text}
        FROM images WHERE id = ${image}`
      if (changes > 0) this.#unsaved.delete(key)
    } catch (error) {
      this.#core.log.warn({ err: error }, 'could not save a pin')
    }
  }

  forgetUnsaved(): void {
    this.#unsaved.clear()
  }
}
