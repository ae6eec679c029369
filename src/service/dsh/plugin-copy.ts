// The plugin's folder in a dsh home: the built files, and a note that tells the plugin where we are.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { builtFile } from '../../client/runtime.ts'
import { CompanionError } from '../../shared/errors.ts'
import type { Draft } from './draft.ts'
import { isLink } from './files.ts'
import { isFolder, PLUGIN_FOLDER, realPath } from './layout.ts'

const NOTE_FILE = `${PLUGIN_FOLDER}/companion.json`
/** The row's guard looks for this file, so it comes last and goes first. */
export const PLUGIN_ENTRY = `${PLUGIN_FOLDER}/index.js`

export function writePlugin(draft: Draft, ownHome: string): void {
  if (isLink(draft.path(PLUGIN_FOLDER))) {
    throw new CompanionError('invalid_request', `${draft.path(PLUGIN_FOLDER)} is a link. Remove it, and connect again.`)
  }
  const built = pluginFiles(builtFile('plugin'))
  draft.write(NOTE_FILE, `${JSON.stringify({ home: ownHome, dshHome: draft.home }, null, 2)}\n`)
  for (const file of built) draft.write(file, readFileSync(builtFile('plugin', path.basename(file))))
  for (const file of pluginFiles(draft.path(PLUGIN_FOLDER))) {
    if (file !== NOTE_FILE && !built.includes(file)) draft.write(file, undefined)
  }
}

export function removePlugin(draft: Draft): void {
  if (isLink(draft.path(PLUGIN_FOLDER))) return
  for (const file of pluginFiles(draft.path(PLUGIN_FOLDER)).reverse()) draft.write(file, undefined)
}

/** Leaves the plugin in place as a package like any other. */
export function disownPlugin(draft: Draft): void {
  draft.write(NOTE_FILE, undefined)
}

/** `other`: a companion with another home of its own connected this dsh home, and keeps it. */
export function pluginOwner(draft: Draft, ownHome: string): 'us' | 'other' | 'nobody' {
  const home = notedHome(draft)
  if (home === undefined) return 'nobody'
  if (realPath(home) === realPath(ownHome)) return 'us'
  return existsSync(home) ? 'other' : 'nobody'
}

function notedHome(draft: Draft): string | undefined {
  try {
    const { home } = JSON.parse(String(draft.read(NOTE_FILE))) as { home?: unknown }
    return typeof home === 'string' ? home : undefined
  } catch {
    return undefined // Absent or damaged: either way it is written afresh.
  }
}

function pluginFiles(folder: string): string[] {
  const found = isFolder(folder) ? readdirSync(folder, { withFileTypes: true }) : []
  return found
    .filter((entry) => entry.isFile())
    .map(({ name }) => `${PLUGIN_FOLDER}/${name}`)
    .sort((one, other) => Number(one === PLUGIN_ENTRY) - Number(other === PLUGIN_ENTRY))
}
