import type { Log } from '../core/log.ts'
import type { Secrets } from '../secrets/index.ts'
import type { SnapshotStore } from './store.ts'

/** What the keychain is given gets hidden in every reply. A value that only looked like a key must not be. */
const PREFIX = 'snapshot:'

/** Keeps the keys that snapshots leave out: in the keychain, or in memory until there is one. */
export class KeyVault {
  readonly #secrets: Secrets
  readonly #store: SnapshotStore
  readonly #log: Log
  readonly #waiting = new Map<string, string>()

  constructor(secrets: Secrets, store: SnapshotStore, log: Log) {
    this.#secrets = secrets
    this.#store = store
    this.#log = log
  }

  /** Never fails: a snapshot without its keys is better than none. */
  async keep(keys: Iterable<[reference: string, key: string]>): Promise<void> {
    for (const [reference, key] of keys) if (!this.#store.isInKeychain(reference)) this.#waiting.set(reference, key)
    if (this.#waiting.size === 0 || (await this.#secrets.state()) !== 'ready') return
    for (const [reference, key] of this.#waiting) {
      try {
        if ((await this.#secrets.set(account(reference), PREFIX + key)) !== 'keychain') continue
        this.#store.setInKeychain(reference, true)
        this.#waiting.delete(reference)
      } catch (error) {
        this.#log.warn({ err: error }, 'the keychain did not take a key from a snapshot')
      }
    }
  }

  /** Fails when the keychain holds the key but is locked, since the user can cure that. */
  async find(reference: string): Promise<string | undefined> {
    if (!this.#store.isInKeychain(reference)) return this.#waiting.get(reference)
    return (await this.#secrets.get(account(reference)))?.slice(PREFIX.length)
  }

  async dropUnused(): Promise<void> {
    const unused = this.#store.unusedKeys()
    if (unused.length === 0 || (await this.#secrets.state()) !== 'ready') return
    for (const reference of unused) {
      this.#store.setInKeychain(reference, false)
      await this.#secrets.delete(account(reference))
    }
  }
}

function account(reference: string): string {
  return `backup:${reference}`
}
