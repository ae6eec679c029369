import { z } from 'zod'
import { homeInput, type FileChange } from './dsh.ts'
import { method } from './method.ts'

/** `first`, `change` and `manual` tell what happened; the others name the change of ours that was about to happen. */
export type SnapshotReason =
  'first' | 'change' | 'manual' | 'connect' | 'disconnect' | 'restore' | 'fix' | 'plugin' | 'hyper'

/** The configuration of one dsh home at one moment. */
export interface Snapshot {
  id: string
  home: string
  at: number
  reason: SnapshotReason
  label?: string
  /** The files that differ from the snapshot before, relative to the home, with `/`. */
  changed: string[]
  /** The profiles for which this is the newest snapshot under which dsh came up and stayed up. */
  goodFor: string[]
  /** `goodFor` is not empty. */
  lastKnownGood: boolean
}

export interface Restored {
  changes: FileChange[]
  /** Restore this snapshot to undo. */
  undo: string
  /** Profiles whose packages differ from what is installed: `dsh plugin --profile NAME install`. */
  reinstall: string[]
  /** Keys that were in neither the keychain nor the live file, and are left empty. */
  missingKeys: { file: string; name: string }[]
  /** Keys that the restore took out and no keychain holds. An undo brings them back only until the service stops. */
  unsavedKeys: { file: string; name: string }[]
}

/** An id from `backup.list`, or `good` for the home's last known good snapshot. */
const id = z.string().min(1)
const profile = z.string().min(1).optional()

export const backupMethods = {
  /** Newest first. With no `home`, of all homes. With `profile`, those that changed its files or the home's own. */
  'backup.list': method<Snapshot[]>()(z.object({ home: homeInput, profile, limit: z.int().min(1).optional() })),
  /** One that is made by hand is never thinned away. */
  'backup.create': method<Snapshot>()(z.object({ home: homeInput, label: z.string().max(200).optional() })),
  /** `now`: what restoring it would change. `previous`: what changed since the snapshot before it. */
  'backup.diff': method<FileChange[]>()(
    z.object({ id, home: homeInput, profile, against: z.enum(['now', 'previous']).default('now') }),
  ),
  /** With `profile`, only the files in that profile's folder. */
  'backup.restore': method<Restored>()(z.object({ id, home: homeInput, profile })),
}
