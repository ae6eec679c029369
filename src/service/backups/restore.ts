import { existsSync } from 'node:fs'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Restored, Snapshot } from '../../shared/api/backups.ts'
import { CompanionError } from '../../shared/errors.ts'
import { collecting, Composer } from '../dsh/composition.ts'
import { addOwnRow, removeOwnRow, removeProfileRow } from '../dsh/connection.ts'
import type { Draft } from '../dsh/draft.ts'
import { placeOf } from '../dsh/files.ts'
import type { Dsh } from '../dsh/index.ts'
import { configFiles, LOCK_FILES, MANIFEST_FILE, PATCH_FILE, profileFile, profileOf, realPath } from '../dsh/layout.ts'
import { connectionOf } from '../dsh/own-row.ts'
import { parseManifest } from '../dsh/parse.ts'
import { pluginOwner } from '../dsh/plugin-copy.ts'
import { PLACEHOLDER } from './key-mask.ts'
import { refillKeys } from './refill-keys.ts'

export type RestoreNotes = Pick<Restored, 'reinstall' | 'missingKeys'>

export async function planRestore(dsh: Dsh, draft: Draft, { id }: Snapshot, profile?: string): Promise<RestoreNotes> {
  const { store, mask, vault } = dsh.snapshots.parts
  const versions = store.versions(draft.home, Number(id))
  // The home itself is `undefined` here. Profiles made since the snapshot are not among these, and so they stay.
  const held = new Set([undefined, ...[...versions.keys()].map(profileOf)])
  if (!held.has(profile)) throw new CompanionError('not_found', `Snapshot ${id} has no profile "${profile}".`)
  const scope = profile === undefined ? held : new Set([profile])
  const connection = connectionOf(new Composer(draft), dsh.core.home)

  const missingKeys: RestoreNotes['missingKeys'] = []
  const files = [...new Set([...versions.keys(), ...configFiles(draft.home)])].filter((file) =>
    scope.has(profileOf(file)),
  )
  // A file that has since become a link to another follows that one.
  const root = realPath(draft.home)
  for (const [place, names] of Map.groupBy(files, (name) => placeOf(draft.path(name)))) {
    const file =
      names.find((name) => path.join(root, name) === place) ?? names.find((name) => versions.has(name)) ?? names[0]!
    const [version, live] = [versions.get(file), draft.read(file)]
    if (!version) draft.write(file, undefined)
    else if (!live || mask.fingerprint(live) !== version.fingerprint) {
      const { bytes, missing } = await refillKeys(store.text(version), live && mask.apply(file, live), vault)
      draft.write(file, bytes, version.mode)
      missingKeys.push(...missing.map((name) => ({ file: draft.path(file), name })))
    }
  }

  // A snapshot of a broken patch file comes back as it was: an undo has to be exact.
  if (profile === undefined && new Composer(draft).homeErrors.length === 0) {
    if (connection === 'connected') addOwnRow(draft)
    else if (connection === 'disconnected' && pluginOwner(draft, dsh.core.home) !== 'other') removeOwnRow(draft)
  }
  for (const { file } of connection === 'connected' ? draft.edits : []) {
    if (file.endsWith(`/${PATCH_FILE}`)) removeProfileRow(draft, file)
  }
  const reinstall = [...scope].filter((name) => name !== undefined).filter((name) => needsInstall(draft, name))
  return { reinstall, missingKeys }
}

/** The keys that the edits take out of the files, and that the keychain does not hold. */
export function unsavedKeys({ snapshots }: Dsh, draft: Draft): Restored['unsavedKeys'] {
  const { store, mask } = snapshots.parts
  return draft.edits.flatMap(({ file, before, after }) => {
    const [had, has] = [before, after].map((bytes) => bytes && mask.apply(file, bytes))
    return [...(had?.text ?? '').matchAll(PLACEHOLDER)]
      .filter(({ 2: reference = '' }) => !has?.keys.has(reference) && !store.isInKeychain(reference))
      .map(({ 1: name = '' }) => ({ file: draft.path(file), name }))
  })
}

function needsInstall(draft: Draft, profile: string): boolean {
  const manifest = profileFile(profile, MANIFEST_FILE)
  const [before, after] = [draft.original(manifest)?.bytes, draft.read(manifest)].map(
    (bytes) => bytes && collecting([], () => parseManifest(bytes, manifest).dependencies ?? {}),
  )
  const wanted = Object.keys(after ?? {})
  if (wanted.some((name) => !existsSync(draft.path(profileFile(profile, `node_modules/${name}`))))) return true
  const lockChanged = draft.edits.some(({ file }) => LOCK_FILES.some((name) => file === profileFile(profile, name)))
  return wanted.length > 0 && (lockChanged || (before !== undefined && !isDeepStrictEqual(before, after)))
}
