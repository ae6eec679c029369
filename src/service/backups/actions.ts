// What a user can ask of the backups.
import type { Restored, Snapshot } from '../../shared/api/backups.ts'
import type { FileChange } from '../../shared/api/dsh.ts'
import { CompanionError } from '../../shared/errors.ts'
import { Draft } from '../dsh/draft.ts'
import type { Dsh } from '../dsh/index.ts'
import { profileOf } from '../dsh/layout.ts'
import { describeChange, describeEdits } from './diff.ts'
import { lastKnownGood } from './last-known-good.ts'
import { planRestore, unsavedKeys } from './restore.ts'

interface Selection {
  id: string
  home?: string
  profile?: string
}

export async function diffSnapshot(dsh: Dsh, selection: Selection, against: 'now' | 'previous'): Promise<FileChange[]> {
  const snapshot = findSnapshot(dsh, selection)
  const { home } = snapshot
  if (against === 'now') {
    const draft = new Draft(home)
    await planRestore(dsh, draft, snapshot, selection.profile)
    return describeEdits(dsh, home, draft.edits)
  }
  const { store } = dsh.snapshots.parts
  const sides = [store.previousId(snapshot), Number(snapshot.id)].map((id) => store.versions(home, id))
  return snapshot.changed
    .filter((file) => selection.profile === undefined || profileOf(file) === selection.profile)
    .flatMap((file) => {
      const [from, to] = sides.map((side) => side.get(file)).map((version) => version && store.text(version))
      return from === to ? [] : describeChange(home, file, from, to)
    })
}

export async function restoreSnapshot(dsh: Dsh, selection: Selection): Promise<Restored> {
  const wanted = findSnapshot(dsh, selection)
  const { result, draft, snapshot } = await dsh.editor.change(wanted.home, 'restore', (planned) =>
    // Looked up again in turn, since it may have been thinned away while we waited.
    planRestore(dsh, planned, findSnapshot(dsh, { id: wanted.id }), selection.profile),
  )
  return {
    changes: describeEdits(dsh, wanted.home, draft.edits),
    undo: snapshot ?? wanted.id,
    unsavedKeys: unsavedKeys(dsh, draft),
    ...result,
  }
}

function findSnapshot(dsh: Dsh, { id, home, profile }: Selection): Snapshot {
  const { path } = dsh.homes.find(home)
  const snapshot = id === 'good' ? lastKnownGood(dsh, path, profile) : dsh.snapshots.parts.store.get(id)
  if (snapshot && (home === undefined || snapshot.home === path)) return snapshot
  const message =
    id === 'good'
      ? `No snapshot of ${path} is known to be good yet: that takes a connected dsh which starts and stays up.`
      : `There is no snapshot "${id}"${home === undefined ? '' : ` of ${path}`}.`
  throw new CompanionError('not_found', message)
}
