import path from 'node:path'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import type { FileChange } from '../../shared/api/dsh.ts'
import type { FileEdit } from '../dsh/draft.ts'
import type { Dsh } from '../dsh/index.ts'
import { PLUGIN_FOLDER } from '../dsh/layout.ts'
import { PLACEHOLDER } from './key-mask.ts'

/** Past this many changed lines the comparison is slow, and nobody would read it. */
const MAX_CHANGED_LINES = 2000

/** The plugin's files count as one folder. */
export function describeEdits({ snapshots }: Dsh, home: string, edits: FileEdit[]): FileChange[] {
  const { plugin = [], config = [] } = Object.groupBy(edits, ({ file }) =>
    file.startsWith(`${PLUGIN_FOLDER}/`) ? 'plugin' : 'config',
  )
  const changes = config.map(({ file, before, after }) => {
    const [from, to] = [before, after].map((bytes) => bytes && snapshots.parts.mask.apply(file, bytes).text)
    return describeChange(home, file, from, to)
  })
  if (plugin.length === 0) return changes
  const change = kindOf(
    plugin.some(({ before }) => before),
    plugin.some(({ after }) => after),
  )
  return [...changes, { path: path.join(home, PLUGIN_FOLDER), change, diff: '' }]
}

/** Both texts have their keys masked already. */
export function describeChange(home: string, file: string, from?: string, to?: string): FileChange {
  const options = { maxEditLength: MAX_CHANGED_LINES, headerOptions: FILE_HEADERS_ONLY, context: 3 }
  const diff = createTwoFilesPatch(file, file, readable(from), readable(to), undefined, undefined, options)
  return {
    path: path.join(home, file),
    change: kindOf(from !== undefined, to !== undefined),
    diff: diff ?? `--- ${file}\n+++ ${file}\nMore than ${MAX_CHANGED_LINES} lines differ.\n`,
  }
}

function kindOf(existed: boolean, exists: boolean): FileChange['change'] {
  if (!existed) return 'added'
  return exists ? 'changed' : 'removed'
}

/** A few digits of the reference show that a key changed. */
function readable(masked = ''): string {
  const shortened = masked.replaceAll(
    PLACEHOLDER,
    (_, _name, reference: string) => `[key hidden ${reference.slice(0, 4)}]`,
  )
  return Buffer.from(shortened, 'latin1').toString()
}
