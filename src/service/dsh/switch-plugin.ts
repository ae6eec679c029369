// Switches another plugin off with marked patch entries, and on again by removing exactly those.
import { isDeepStrictEqual } from 'node:util'
import { CompanionError } from '../../shared/errors.ts'
import { applyLayers, collecting, Composer, isEnabled, type Composition } from './composition.ts'
import type { Draft } from './draft.ts'
import { PATCH_FILE, profileFile, profileNames } from './layout.ts'
import { findOtherPlugins, SWITCH_MARK, type FoundPlugin } from './other-plugins.ts'
import type { Entry } from './parse.ts'
import { appendEntry, readEntries, removeItem } from './patch-edit.ts'

export interface Choice {
  package: string
  profile?: string
  enabled: boolean
}

export function planSwitch(draft: Draft, { package: name, profile, enabled }: Choice): void {
  const composer = new Composer(draft)
  const found = findOtherPlugins(composer).filter(
    (plugin) => plugin.package === name && (profile === undefined || plugin.profile === profile),
  )
  if (found.length === 0) {
    throw new CompanionError(
      'not_found',
      `${profile ? `The profile ${profile}` : draft.home} has no vision plugin "${name}".`,
    )
  }
  for (const plugin of found) {
    const file = plugin.profile === undefined ? PATCH_FILE : profileFile(plugin.profile, PATCH_FILE)
    const composition = composer.all.find((candidate) => candidate.profile === plugin.profile)
    if (enabled) removeMarked(draft, file, (marked) => marked === name)
    else if (plugin.enabled) {
      for (const entry of [...disablingEntries(plugin), ...(composition ? undoingEntries(composition, name) : [])]) {
        appendEntry(draft, file, { ...entry, [SWITCH_MARK]: name })
      }
    }
  }
  const stuck = findOtherPlugins(new Composer(draft)).find(
    (plugin) =>
      plugin.enabled !== enabled &&
      found.some((was) => was.package === plugin.package && was.profile === plugin.profile),
  )
  if (stuck) {
    const message = `An entry of your own in a ${PATCH_FILE} keeps ${name} ${enabled ? 'off' : 'on'}. Change it there.`
    throw new CompanionError('invalid_request', message)
  }
}

export function switchAllOn(draft: Draft): void {
  const files = [PATCH_FILE, ...profileNames(draft.home).map((profile) => profileFile(profile, PATCH_FILE))]
  for (const file of files) removeMarked(draft, file, (marked) => marked !== undefined)
}

function removeMarked(draft: Draft, file: string, matches: (marked: unknown) => boolean): void {
  // Read afresh, since another profile may share the file through a link.
  const entries = collecting([], () => readEntries(draft, file)) ?? []
  for (const [index, entry] of [...entries.entries()].reverse()) {
    if (matches(entry[SWITCH_MARK])) removeItem(draft, file, [index])
  }
}

/** A row with no id cannot be aimed at. */
function disablingEntries({ rows }: FoundPlugin): Entry[] {
  return rows.filter((row) => row.id && isEnabled(row)).map(({ id }) => ({ id, disabled: true }))
}

/** A bundle may also change dsh's own rows, say to pin search to itself. Off, it would leave those broken. */
function undoingEntries({ layers, rows }: Composition, bundle: string): Entry[] {
  const without = applyLayers(layers.filter((layer) => layer.bundle !== bundle))
  return without.flatMap(({ id, options }) => {
    const current = id && rows.findLast((row) => row.id === id)?.options
    if (!current) return []
    const changed = Object.entries({ config: {}, disabled: false }).filter(
      ([field]) => !isDeepStrictEqual(current[field], options[field]),
    )
    if (changed.length === 0) return []
    return { id, ...Object.fromEntries(changed.map(([field, unset]) => [field, options[field] ?? unset])) }
  })
}
