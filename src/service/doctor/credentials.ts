// dsh's own key file. No finding quotes it, and no snapshot holds it.
import { chmodSync } from 'node:fs'
import { isMap, isNode, isScalar, type Document, type Pair } from 'yaml'
import { collecting, type Composer } from '../dsh/composition.ts'
import type { Draft } from '../dsh/draft.ts'
import { CREDENTIALS_FILE } from '../dsh/layout.ts'
import { lineAt } from '../dsh/parse.ts'
import { checkFile, parseMapping } from './config-files.ts'
import { diagnosis, type Diagnosis } from './diagnosis.ts'

const VARIABLE_NAME = /^[A-Za-z_]\w*$/

export function checkCredentials(composer: Composer): Diagnosis[] {
  const { draft } = composer
  return [...checkMode(draft), ...checkFile(draft, CREDENTIALS_FILE, (_, __, bytes) => checkFormat(composer, bytes))]
}

function checkMode(draft: Draft): Diagnosis[] {
  const file = draft.path(CREDENTIALS_FILE)
  const mode = collecting([], () => draft.original(CREDENTIALS_FILE))?.mode ?? 0
  if (process.platform === 'win32' || (mode & 0o077) === 0) return []
  return [
    diagnosis('credentials_mode', file, {
      params: { file, mode: mode.toString(8) },
      stopsDsh: true,
      cause: `${file} is open to other users (mode ${mode.toString(8)}), and dsh refuses to start with that.`,
      fix: 'Set its mode to 600.',
      apply: () => chmodSync(file, 0o600),
    }),
  ]
}

function checkFormat({ draft, dshVersion, isFirstRelease }: Composer, bytes: Buffer): Diagnosis[] {
  const file = draft.path(CREDENTIALS_FILE)
  const document = parseMapping(bytes, file)
  const fault = (detail: string, fix: string, apply?: () => void): Diagnosis[] => [
    diagnosis('credentials_format', file, {
      params: { file, detail },
      stopsDsh: true,
      cause: `${file} ${detail}.`,
      fix,
      apply,
    }),
  ]
  if (typeof document.get('version') === 'number') {
    // From 0.1.1 on, dsh keeps keys under `refs`, and converts a flat file by itself.
    if (!isFirstRelease) return []
    const flat = flattened(document)
    return fault(
      `is in the format of a newer dsh ("version" and "refs"), which dsh ${dshVersion} cannot read`,
      flat === undefined
        ? 'Update dsh. The file holds records that the older format has no place for.'
        : 'Rewrite it as plain "NAME: value" lines, with the same keys. A newer dsh converts it back.',
      flat === undefined ? undefined : () => draft.write(CREDENTIALS_FILE, flat),
    )
  }
  const values = (document.toJS() ?? {}) as Record<string, unknown>
  const isUsable = ({ key }: Pair): boolean => {
    const name = String(isScalar(key) ? key.value : '')
    return VARIABLE_NAME.test(name) && typeof values[name] === 'string' && values[name] !== ''
  }
  const odd = isMap(document.contents) ? document.contents.items.find((pair) => !isUsable(pair)) : undefined
  if (!odd) return []
  const line = lineAt(bytes.toString(), (isNode(odd.key) ? odd.key.range?.[0] : 0) ?? 0)
  return fault(
    `has an entry at line ${line} that is not a variable name with a text value`,
    `Write line ${line} as NAME: "value", or delete it.`,
  )
}

/** Undefined if anything but the format would be lost. */
function flattened(document: Document): string | undefined {
  const { version: _version, refs: _refs, records, ...others } = document.toJS() as Record<string, unknown>
  if (Object.keys(records ?? {}).length + Object.keys(others).length > 0) return undefined
  const flat = document.clone()
  const refs = flat.get('refs')
  const first = isMap(flat.contents) ? flat.contents.items[0]?.key : undefined
  flat.commentBefore ??= (isNode(first) && first.commentBefore) || null
  flat.contents = isMap(refs) ? refs : flat.createNode({})
  return flat.toString({ lineWidth: 0 })
}
