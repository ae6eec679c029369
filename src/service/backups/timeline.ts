import type { Snapshot } from '../../shared/api/backups.ts'
import { Draft } from '../dsh/draft.ts'
import type { Dsh } from '../dsh/index.ts'
import { assertHomeExists } from '../dsh/known-homes.ts'
import { profileOf } from '../dsh/layout.ts'

export async function listSnapshots(
  { homes, snapshots, editor }: Dsh,
  { home, profile, limit }: { home?: string; profile?: string; limit?: number },
): Promise<Snapshot[]> {
  const path = home === undefined ? undefined : homes.find(home).path
  // In turn, so that a service which has just started has caught up.
  const all = await editor.inTurn(() => snapshots.parts.store.list(path))
  const concerns = ({ changed, goodFor, reason }: Snapshot): boolean =>
    profile === undefined ||
    reason === 'manual' ||
    goodFor.includes(profile) ||
    changed.some((file) => (profileOf(file) ?? profile) === profile)
  return all.filter(concerns).slice(0, limit)
}

export function createSnapshot({ homes, snapshots, editor }: Dsh, folder?: string, label?: string): Promise<Snapshot> {
  const { path } = homes.find(folder)
  assertHomeExists(path)
  return editor.inTurn(() => snapshots.take(new Draft(path), 'manual', label))
}
