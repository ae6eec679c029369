import { z } from 'zod'
import type { ProviderKind } from '../settings/providers.ts'
import { method } from './method.ts'
import type { Check } from './providers.ts'

/** A key, a plugin's settings or both, found on this machine. */
export interface ImportCandidate {
  id: string
  source: 'mmx' | 'dsh' | 'environment' | 'plugin'
  /** The file, the variable, or the plugin's package name. */
  where: string
  /** The provider that it becomes. Absent when there are only settings. */
  provider?: {
    kind: ProviderKind
    label: string
    /** Where the key will be sent, when that is not the preset's address. */
    baseUrl?: string
    /** Such as `sk-…7890`: the main key, then the spares. Empty for mmx's own login. */
    maskedKeys: string[]
  }
  /** Our settings that it changes, by dotted name. */
  settings: Record<string, unknown>
}

export interface ImportFindings {
  candidates: ImportCandidate[]
  /** Files that exist but could not be read. */
  problems: { file: string; message: string }[]
}

export interface ImportOutcome {
  id: string
  /** When false, nothing was changed; `check` or `error` says why. */
  imported: boolean
  provider?: string
  check?: Check
  error?: string
}

export interface MmxStatus {
  /** Absent when mmx is not installed. */
  program?: string
  login: 'none' | 'key' | 'oauth'
  region?: string
  /** The plain file in which mmx keeps its key. */
  configFile: string
  /** False when there is no npm to install it with. */
  canInstall: boolean
}

/** The caller's variables that may hold keys, since its shell may know more than the service does. */
const environment = z.record(z.string(), z.string()).default({})

export const setupMethods = {
  /** Reads files and variables, and changes nothing. Keys that a provider already holds are left out. */
  'setup.findImports': method<ImportFindings>()(z.object({ environment })),
  /** Copies the chosen candidates, each after a live check. It never writes to the files that they came from. */
  'setup.import': method<ImportOutcome[]>()(
    z.object({ ids: z.array(z.string()).min(1), check: z.boolean().default(true), environment }),
  ),
  /** Looks afresh and is cheap, so a page that waits for mmx asks every few seconds. Topic `mmx` follows within 30 s. */
  'mmx.status': method<MmxStatus>()(z.object({})),
  /** Runs `npm install --global mmx-cli`, with its output as events. */
  'mmx.install': method<MmxStatus, { line: string }>()(z.object({})),
  /** Gives mmx the key of a MiniMax provider. mmx keeps it in a plain file, which the user must be told first. */
  'mmx.login': method<MmxStatus>()(z.object({ provider: z.string() })),
}
