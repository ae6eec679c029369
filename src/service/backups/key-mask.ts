import { createHmac } from 'node:crypto'
import path from 'node:path'
import type { Redactor } from '../core/redactor.ts'
import { utf16Text } from '../dsh/files.ts'
import { LOCK_FILES, MANIFEST_FILE } from '../dsh/layout.ts'
import { findKeys, replaceKeys, type KeyHints } from './find-keys.ts'

/** What stands for a key in a snapshot: its name, and a keyed hash that finds it in the keychain. */
export const PLACEHOLDER = /\[key hidden: ([\w.-]+) ([\da-f]{16})\]/g

export interface Masked {
  /** One character for each byte, so that a file in any encoding comes back exactly. */
  text: string
  /** By reference. */
  keys: Map<string, string>
}

/** Takes the keys out of a file's content. */
export class KeyMask {
  readonly #salt: Uint8Array
  readonly #redactor: Redactor

  constructor(salt: Uint8Array, redactor: Redactor) {
    this.#salt = salt
    this.#redactor = redactor
  }

  /** Tells contents apart without giving a key away to a table of hashes. */
  fingerprint(content: Buffer | string): string {
    return createHmac('sha256', this.#salt).update(content).digest('hex').slice(0, 32)
  }

  apply(file: string, bytes: Buffer): Masked {
    // Keys could not be found in UTF-16, which dsh cannot read either, so such a file is kept as UTF-8.
    const converted = utf16Text(bytes)
    const text = (converted === undefined ? bytes : Buffer.from(converted)).toString('latin1')
    const isKnown = (candidate: string): boolean => this.#redactor.clean(candidate) !== candidate
    const found = findKeys(text, { kind: kindOf(path.basename(file)), isKnown: isKnown(text) ? isKnown : undefined })
    const keys = new Map<string, string>()
    const masked = replaceKeys(text, found, ({ start, end, name }) => {
      const reference = this.fingerprint(text.slice(start, end)).slice(0, 16)
      keys.set(reference, text.slice(start, end))
      return `[key hidden: ${name} ${reference}]`
    })
    return { text: masked, keys }
  }
}

function kindOf(name: string): KeyHints['kind'] {
  if (name === MANIFEST_FILE) return 'manifest'
  return LOCK_FILES.includes(name) ? 'lockfile' : undefined
}
