// All that `hyper.status` needs, and so the only part of this folder that every service loads.
import type { HyperProfile } from '../../shared/api/hyper.ts'
import type { Settings } from '../../shared/settings/index.ts'
import { profileFolder } from '../dsh/layout.ts'

export function commandOf({ hyper }: Settings): string {
  return hyper.command || process.env.HYPER_BIN || 'hyper'
}

export function installedProfiles({ hyper }: Settings): HyperProfile[] {
  return hyper.profiles.map(({ name, dshHome }) => ({ name, dshHome, folder: profileFolder(dshHome, name) }))
}
