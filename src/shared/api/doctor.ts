import { z } from 'zod'
import { homeInput } from './dsh.ts'
import { method } from './method.ts'

/** Each code, with the `params` that it carries. */
export type FindingCode =
  | 'data_set_aside' // file
  | 'upkeep_failed' // detail
  | 'hyper_program' // command, detail
  | 'keychain_missing'
  | 'keychain_locked'
  | 'provider_none'
  | 'provider_key_missing' // provider
  | 'provider_failing' // provider, detail
  | 'proxy_unreachable' // proxy
  | 'not_connected'
  | 'plugin_missing'
  | 'restart_needed'
  | 'file_unreadable' // file, detail
  | 'file_unparsable' // file, line, detail
  | 'patch_empty' // file
  | 'manifest_marked' // file: starts with a byte-order mark, which dsh cannot read
  | 'duplicate_id' // id, file, line
  | 'package_missing' // id, package, file, line
  | 'bundle_missing' // package, file
  | 'credentials_mode' // file, mode
  | 'credentials_format' // file, detail
  | 'env_refused' // file, variable
  | 'search_pin' // provider, file, line
  | 'plugin_clash' // package

export type CheckArea = 'service' | 'keychain' | 'providers' | 'proxy' | 'home'

export interface Finding {
  /** The same for the same fault in the next check. */
  id: string
  code: FindingCode
  params: Record<string, string | number>
  /** A `fault` makes `doctor` exit 1. */
  severity: 'fault' | 'warning'
  stopsDsh: boolean
  /** Absent when the whole home is concerned. */
  profile?: string
  cause: string
  fix: string
  /** `safe`: `doctor.fix` applies it unasked. `ask`: only when named by id. `manual`: the user has to act. */
  repair: 'safe' | 'ask' | 'manual'
  /** The last known good snapshot, where restoring it may cure this. */
  restore?: string
}

export interface Check {
  area: CheckArea
  home?: string
  /** Empty when all is well. */
  findings: Finding[]
}

export interface DoctorReport {
  /** No fault remains. */
  ok: boolean
  checks: Check[]
}

export interface Repairs extends DoctorReport {
  fixed: Finding[]
  failed: { finding: Finding; error: string }[]
}

/** `home` is checked beside every known home, or with `only` instead of them. */
const scope = { home: homeInput, only: z.boolean().default(false) }

export const doctorMethods = {
  /** Calls no provider. */
  'doctor.check': method<DoctorReport>()(z.object(scope)),
  /** Takes a snapshot, applies every safe repair or just those in `ids`, and checks again. */
  'doctor.fix': method<Repairs>()(z.object({ ...scope, ids: z.array(z.string()).optional() })),
  /** Plain text to paste in public: no keys, image text or user name. */
  'doctor.diagnostics': method<{ text: string }>()(z.object(scope)),
}
