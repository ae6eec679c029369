// Proves that a key stays where it belongs. Drive the product through `cli` and `call`, then expect no `leaks()`.
import { randomBytes } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'

export function plantKey(companion, key = `sk-planted-${randomBytes(16).toString('hex')}`) {
  const outputs: [string, string][] = []
  return {
    key,
    cli: async (args, options = {}) => {
      const result = await companion.cli(args, options)
      outputs.push([`the output of "${args.join(' ')}"`, result.stdout + result.stderr])
      return result
    },
    /** Resolves to the result or the error. Streamed text is also searched with its pieces joined. */
    call: async (name, input) => {
      const events: { text?: string }[] = []
      const outcome = await companion.client
        .call(name, input, { onEvent: (event) => events.push(event) })
        .catch((error) => error)
      const streamed = events.map(({ text }) => text ?? '').join('')
      outputs.push([`the reply to ${name}`, JSON.stringify([outcome, outcome?.message, events, streamed])])
      return outcome
    },
    /** The outputs and the files of the scratch home that hold the key. */
    leaks: () => [
      ...outputs.filter(([, text]) => holds(Buffer.from(text), key)).map(([name]) => name),
      ...findKeyIn(companion.root, key),
    ],
  }
}

/** Paths, from `folder`, of the files that hold the key. */
export function findKeyIn(folder: string, key: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .filter((file) => holds(readFileSync(file), key))
    .map((file) => path.relative(folder, file))
}

/** Half a key is a leak too, which is what a cut before the masking would leave. */
function holds(bytes: Buffer, key: string) {
  const half = Math.ceil(key.length / 2)
  return [key.slice(0, half), key.slice(-half), btoa(key).slice(0, -4)].some((form) => bytes.includes(form))
}
