// Files that dsh cannot start with.
import { parseDocument, type Document } from 'yaml'
import type { CompanionError } from '../../shared/errors.ts'
import { collecting, type Composer, type Composition } from '../dsh/composition.ts'
import type { Draft } from '../dsh/draft.ts'
import { utf16Text } from '../dsh/files.ts'
import { MANIFEST_FILE, PATCH_FILE, profileFile, profileOf, SETTINGS_FILE } from '../dsh/layout.ts'
import {
  assertUtf8,
  isEntry,
  lineAt,
  parseManifest,
  parsePatch,
  syntaxError,
  unparsable,
  type Entry,
} from '../dsh/parse.ts'
import { addEmptyList } from '../dsh/patch-edit.ts'
import { PatchText, type Place } from '../dsh/patch-text.ts'
import { diagnosis, unusableFile, type Diagnosis } from './diagnosis.ts'

export function checkHomeFiles({ draft }: Composer): Diagnosis[] {
  return [...checkFile(draft, PATCH_FILE, checkPatch), ...checkFile(draft, SETTINGS_FILE, checkSettings)]
}

export function checkProfileFiles({ draft }: Composer, { profile, errors }: Composition): Diagnosis[] {
  return [
    ...checkFile(draft, profileFile(profile, MANIFEST_FILE), checkManifest),
    ...checkFile(draft, profileFile(profile, PATCH_FILE), checkPatch),
    // These repeat the above, apart from a bundle's own patch file.
    ...errors.map((error) => unusableFile(error, profile)),
  ]
}

/** Settings and credentials are read by dsh with this parser. Its messages quote the file, so only codes are told. */
export function parseMapping(bytes: Buffer, file: string): Document {
  assertUtf8(bytes, file)
  const text = bytes.toString()
  const document = parseDocument(text, { logLevel: 'error' })
  const [error] = document.errors
  if (error) throw syntaxError(file, text, error.linePos?.[0].line ?? 1, error.code.toLowerCase().replaceAll('_', ' '))
  let value: unknown
  try {
    value = document.toJS() ?? {}
  } catch {
    throw unparsable(file, 1, 'a value starts with "*" and names no anchor; put it in quotes')
  }
  if (!isEntry(value))
    throw syntaxError(
      file,
      text,
      lineAt(text, document.contents?.range[0] ?? 0),
      'each entry must have the form "name: value"',
    )
  return document
}

type FileCheck = (draft: Draft, file: string, bytes: Buffer) => Diagnosis[]

export function checkFile(draft: Draft, file: string, check: FileCheck): Diagnosis[] {
  const errors: CompanionError[] = []
  const bytes = collecting(errors, () => draft.read(file))
  const found = (bytes && collecting(errors, () => check(draft, file, bytes))) ?? []
  const converted = bytes && utf16Text(bytes)
  const cure = converted === undefined ? {} : savingAsUtf8(draft, file, converted)
  return [...found, ...errors.map((error) => ({ ...unusableFile(error, profileOf(file)), ...cure }))]
}

function savingAsUtf8(draft: Draft, file: string, text: string): Pick<Diagnosis, 'fix' | 'repair' | 'apply'> {
  return { fix: 'Save it as UTF-8 with no byte-order mark.', repair: 'safe', apply: () => draft.write(file, text) }
}

function checkPatch(draft: Draft, file: string, bytes: Buffer): Diagnosis[] {
  const path = draft.path(file)
  const entries = parsePatch(bytes, path)
  const [odd] = entries?.flatMap(oddInserts) ?? []
  if (odd) throw unparsable(path, new PatchText(bytes).line(odd.place), odd.detail)
  if (entries) return []
  return [
    diagnosis('patch_empty', path, {
      params: { file: path },
      profile: profileOf(file),
      stopsDsh: true,
      cause: `${path} is empty or holds only comments, and dsh needs a list.`,
      fix: 'Add a line with [] to it.',
      apply: () => addEmptyList(draft, file),
    }),
  ]
}

/** Sound YAML that dsh stops at. */
function oddInserts({ insert }: Entry, index: number): { place: Place; detail: string }[] {
  if (!insert) return []
  if (!Array.isArray(insert)) {
    return [{ place: [index, 'insert'], detail: '"insert" must be a list, with "- " before each row' }]
  }
  return insert.flatMap((row: unknown, number) =>
    isEntry(row) && (row.name || row.disabled)
      ? []
      : { place: [index, 'insert', number], detail: 'a row needs a line "name: " with the package that it loads' },
  )
}

function checkManifest(draft: Draft, file: string, bytes: Buffer): Diagnosis[] {
  const path = draft.path(file)
  parseManifest(bytes, path)
  if (!bytes.toString('utf8', 0, 3).startsWith('\uFEFF')) return []
  return [
    diagnosis('manifest_marked', path, {
      params: { file: path },
      profile: profileOf(file),
      stopsDsh: true,
      cause: `${path} starts with a byte-order mark, which dsh cannot read.`,
      ...savingAsUtf8(draft, file, bytes.toString('utf8', 3)),
    }),
  ]
}

function checkSettings(draft: Draft, file: string, bytes: Buffer): Diagnosis[] {
  parseMapping(bytes, draft.path(file))
  return []
}
