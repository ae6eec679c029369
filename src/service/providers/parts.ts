import type { Core } from '../core/index.ts'
import type { History } from '../history/history.ts'
import type { ImageEngine } from '../images/types.ts'
import type { Network } from '../network/index.ts'
import type { Keys } from './keys.ts'
import type { Roster } from './roster.ts'

/** What the files of this folder share. */
export interface ProviderParts {
  core: Core
  engine: ImageEngine
  history: History
  network: Network
  keys: Keys
  roster: Roster
}
