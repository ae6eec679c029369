// What connecting and disconnecting change in a home.
import { isDeepStrictEqual } from 'node:util'
import { CompanionError } from '../../shared/errors.ts'
import { collecting, Composer, isEnabled } from './composition.ts'
import type { Draft } from './draft.ts'
import { PATCH_FILE, PLUGIN_FOLDER, PLUGIN_PACKAGE, realPath } from './layout.ts'
import { OWN_ROW_ID, ownEntry, ownRows } from './own-row.ts'
import { appendEntry, readEntries, removeItem } from './patch-edit.ts'
import { disownPlugin, removePlugin, writePlugin } from './plugin-copy.ts'
import { switchAllOn } from './switch-plugin.ts'

export function planConnect(draft: Draft, ownHome: string): void {
  const composer = usableComposer(draft)
  const clash = composer.all
    .flatMap(({ rows }) => rows)
    .find(({ id, name, layer }) => id === OWN_ROW_ID && (layer !== composer.homeLayer || name !== PLUGIN_PACKAGE))
  if (clash) {
    const file = clash.layer.bundle ?? draft.path(clash.layer.file)
    const message = `${file} already has a row with the id "${OWN_ROW_ID}", and dsh does not start with two. Remove that row, and connect again.`
    throw new CompanionError('conflict', message)
  }
  writePlugin(draft, ownHome)
  addOwnRow(draft)
}

export function planDisconnect(draft: Draft): void {
  usableComposer(draft)
  switchAllOn(draft)
  removeOwnRow(draft)
  if (isCopyNeeded(new Composer(draft))) disownPlugin(draft)
  else removePlugin(draft)
}

export function addOwnRow(draft: Draft): void {
  const rows = ownRows(usableComposer(draft).homeLayer)
  const guard = (ownEntry.insert as { disabled: unknown }[])[0]?.disabled
  const [row] = rows
  if (rows.length === 1 && row && isEnabled(row) && isDeepStrictEqual(row.options.disabled, guard)) return
  removeOwnRow(draft)
  appendEntry(draft, PATCH_FILE, ownEntry)
}

export function removeOwnRow(draft: Draft): void {
  for (const { place } of ownRows(usableComposer(draft).homeLayer).reverse()) removeItem(draft, PATCH_FILE, place)
}

/** A row of ours that the user once wrote into a profile would be the second with its id, and stop dsh. */
export function removeProfileRow(draft: Draft, file: string): void {
  const entries = collecting([], () => readEntries(draft, file)) ?? []
  for (const { place } of ownRows({ file, entries }).reverse()) removeItem(draft, file, place)
}

function usableComposer(draft: Draft): Composer {
  const composer = new Composer(draft)
  const [error] = composer.homeErrors
  if (error) throw error
  return composer
}

/** The user may have made a row or a bundle of their own out of our copy, and dsh would not start without it. */
function isCopyNeeded(composer: Composer): boolean {
  const copy = realPath(composer.draft.path(PLUGIN_FOLDER))
  return composer.all.some(
    ({ profile, rows }) =>
      rows.some(({ name }) => name === PLUGIN_PACKAGE) && composer.packageFolder(profile, PLUGIN_PACKAGE) === copy,
  )
}
