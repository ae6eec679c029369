// Edits to a patch file that leave every other byte alone. Each is read back, and refused if it means anything else.
import { isDeepStrictEqual } from 'node:util'
import type { Node, YAMLSeq } from 'yaml'
import { CompanionError, hasCode } from '../../shared/errors.ts'
import type { Draft } from './draft.ts'
import { parsePatch, toYaml, type Entry } from './parse.ts'
import { PatchText, separatorBefore, type Place } from './patch-text.ts'

const ADDED = '# added by dsh-companion'
/** Tells a later removal that there was no file before. */
const ADDED_WITH_FILE = '# added by dsh-companion, with this file'

export function readEntries(draft: Draft, file: string): Entry[] {
  const bytes = draft.read(file)
  return (bytes && parsePatch(bytes, draft.path(file))) ?? []
}

export function appendEntry(draft: Draft, file: string, entry: Entry): void {
  const bytes = draft.read(file)
  const expected = [...readEntries(draft, file), entry]
  const edited = bytes ? withEntry(new PatchText(bytes), entry) : Buffer.from(`${block(entry, 0, ADDED_WITH_FILE)}\n`)
  writeChecked(draft, file, edited, expected)
}

/** Takes an item out of its list. Removing what `appendEntry` added gives back the bytes from before. */
export function removeItem(draft: Draft, file: string, place: Place): void {
  const expected = readEntries(draft, file)
  const [listPlace, index] = [place.slice(0, -1), Number(place.at(-1))]
  const items = valueIn(expected, listPlace) as unknown[]
  // An insert with no rows left would be litter.
  if (items.length === 1 && place.length === 3) return removeItem(draft, file, place.slice(0, 1))
  items.splice(index, 1)
  const patch = new PatchText(draft.read(file)!)
  const list = patch.list(listPlace)
  if (!list) throw unusualLayout(draft, file)
  const edited = list.flow ? withoutFlowItem(patch, list, index) : withoutBlockItem(patch, list, index)
  if (edited) writeChecked(draft, file, edited, expected)
  else draft.write(file, undefined)
}

export function replaceText(draft: Draft, file: string, place: Place, value: string): void {
  const expected = readEntries(draft, file)
  ;(valueIn(expected, place.slice(0, -1)) as Entry)[String(place.at(-1))] = value
  const patch = new PatchText(draft.read(file)!)
  const node = patch.node(place)
  if (!node?.range) throw unusualLayout(draft, file)
  writeChecked(draft, file, patch.splice(node.range[0], patch.end(node), toYaml(value, 'flow')), expected)
}

/** For a file that holds only comments. */
export function addEmptyList(draft: Draft, file: string): void {
  writeChecked(draft, file, withLines(new PatchText(draft.read(file)!), '[]'), [])
}

function block(entry: Entry, indent: number, comment: string): string {
  return toYaml([entry], 'block').replace(/$/m, ` ${comment}`).replaceAll(/^/gm, ' '.repeat(indent))
}

function withEntry(patch: PatchText, entry: Entry): Buffer {
  const list = patch.list([])
  if (!list) return withLines(patch, block(entry, 0, ADDED))
  const start = separatorBefore(list, 0) ?? list.range![0]
  const lineStart = patch.lineStart(start)
  if (!list.flow) return withLines(patch, block(entry, start - lineStart, ADDED))
  // dsh's own template ends in a bare `[]`. A block in its place lets the user go on adding entries.
  const lineStop = patch.lineStop(start)
  if (/^ *\[\]$/.test(patch.text.slice(lineStart, lineStop))) {
    return patch.splice(lineStart, lineStop, block(entry, start - lineStart, ADDED))
  }
  if (list.items.length === 0) return patch.splice(start + 1, start + 1, toYaml(entry, 'flow'))
  const end = patch.end(list.items.at(-1))
  return patch.splice(end, end, `, ${toYaml(entry, 'flow')}`)
}

/** Adds lines at the end of the document. A file with no final line break still has none. */
function withLines(patch: PatchText, lines: string): Buffer {
  const marker = patch.text.search(/^\.\.\.(?=[ \t\r\n]|$)/m)
  const end = marker < 0 ? patch.text.length : marker
  return patch.splice(end, end, patch.lineStart(end) === end ? `${lines}\n` : `\n${lines}`)
}

/** Undefined when the file goes with its last item. */
function withoutBlockItem(patch: PatchText, list: YAMLSeq, index: number): Buffer | undefined {
  const dash = separatorBefore(list, index)!
  const start = patch.lineStart(dash)
  const stop = patch.lineStop(patch.end(list.items[index]))
  if (list.items.length === 1) {
    const alone = start === 0 && patch.text.slice(stop).trim() === ''
    return alone && patch.text.includes(ADDED_WITH_FILE) ? undefined : patch.splice(dash, stop, '[]')
  }
  if (stop === patch.text.length) return patch.splice(start - (patch.text.endsWith('\r\n', start) ? 2 : 1), stop)
  return patch.splice(start, stop + (patch.text.startsWith('\r\n', stop) ? 2 : 1))
}

function withoutFlowItem(patch: PatchText, list: YAMLSeq, index: number): Buffer {
  const item = list.items[index] as Node
  const [start, end] = [item.range![0], patch.end(item)]
  const comma = separatorBefore(list, index || 1)
  if (comma === undefined) return patch.splice(start, end)
  // What lies between the item and its comma stays if it is more than a space: it may be a comment.
  const between = index > 0 ? patch.text.slice(comma + 1, start) : patch.text.slice(end, comma)
  const kept = between.trim() === '' ? '' : Buffer.from(between, 'latin1').toString().replaceAll(/\r\n?/g, '\n')
  if (index > 0) return patch.splice(comma, end, kept)
  return patch.splice(start, comma + (patch.text[comma + 1] === ' ' ? 2 : 1), kept)
}

function valueIn(entries: Entry[], place: Place): unknown {
  return place.reduce<unknown>((value, key) => (value as Entry)[key], entries)
}

function writeChecked(draft: Draft, file: string, edited: Buffer, expected: Entry[]): void {
  try {
    const actual = parsePatch(edited, file)
    if (isDeepStrictEqual(actual, expected) || meaning(actual) === meaning(expected)) return draft.write(file, edited)
  } catch (error) {
    if (!hasCode(error, 'config_unparsable')) throw error
  }
  throw unusualLayout(draft, file)
}

/** A blank line that followed a removed entry may join a `|+` text above it, as if that entry had never been there. */
function meaning(entries: Entry[] | undefined): string {
  return JSON.stringify(entries, (_, value: unknown) =>
    typeof value === 'string' ? value.replace(/\n+$/, '\n') : value,
  )
}

function unusualLayout(draft: Draft, file: string): CompanionError {
  return new CompanionError(
    'config_unparsable',
    `${draft.path(file)} cannot be edited without changing its other entries, perhaps because of an anchor. It was left alone.`,
  )
}
