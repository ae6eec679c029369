import { z } from 'zod'
import {
  providerIdSchema,
  providerKindSchema,
  providerOptionsSchema,
  variableNameSchema,
  type ProviderKind,
  type ProviderOptions,
} from '../settings/providers.ts'
import type { Attempt, FailureClass } from './attempt.ts'
import { conversationSchema, type ConverseEvent, type ConverseResult } from './converse.ts'
import { method } from './method.ts'

export type Ability = 'vision' | 'search' | 'converse' | 'quota' | 'models'

export interface Region {
  /** `global` or `cn`; `default` where there is no choice. */
  id: string
  baseUrl: string
  /** Where a person gets a key. */
  keyPage?: string
}

export interface PresetInfo {
  kind: ProviderKind
  label: string
  /** The first is the default. Empty when the user must give an address, or none is needed (`mmx`). */
  regions: Region[]
  /** Empty when there is no choice of model (no `models` ability), or the user must choose. */
  models: string[]
  /** A `required` key is optional at an address of the user's own. */
  key: 'required' | 'optional' | 'none'
  /** The variable in which people usually keep this key. */
  keyVariable?: string
  /** A model server that people run themselves. */
  local: boolean
  abilities: Ability[]
}

/** All that is ever told about a key. */
export interface KeyInfo {
  id: string
  /** `memory`: there is no keychain, so the key is lost when the service stops. */
  source: 'keychain' | 'memory' | 'env'
  variable?: string
  /** `dead`: refused. `spent`: out of quota for now. `other_origin`: given for another address, and never sent. */
  state: 'ready' | 'missing' | 'locked' | 'dead' | 'spent' | 'other_origin'
}

export interface ProviderHealth {
  /** `unknown`: not called yet. `blocked`: ruled out by "this machine only". */
  state: 'ok' | 'unknown' | 'cooling' | 'no_key' | 'blocked' | 'off'
  /** While cooling: when it is next tried in its place. */
  retryAt?: number
  lastFailure?: { at: number; failure: FailureClass; message: string }
  /** What a good answer usually takes. */
  latencyMs?: number
}

export interface ProviderInfo {
  id: string
  kind: ProviderKind
  label: string
  /** In force, whether chosen or from the preset. */
  baseUrl: string
  region?: string
  models: string[]
  /** What the user chose. */
  options: ProviderOptions
  /** Whether its address is on this machine. */
  local: boolean
  abilities: Ability[]
  /** The main key, then the spares. */
  keys: KeyInfo[]
  health: ProviderHealth
}

export type VerdictCode =
  | 'ok'
  | 'key_missing'
  | 'keychain_locked'
  | 'bad_key'
  | 'wrong_region'
  | 'no_quota'
  | 'rate_limited'
  | 'no_network'
  | 'proxy_fault'
  | 'timeout'
  | 'wrong_address'
  | 'unknown_model'
  | 'cannot_see'
  | 'local_only'
  | 'provider_error'

export interface Verdict {
  code: VerdictCode
  /** In English, with the provider's own words. */
  message: string
  /** With `wrong_region`: the region that accepts the key. */
  region?: string
  /** With `proxy_fault`. */
  proxy?: string
  /** With `key_missing`: the variable that the service cannot see. */
  variable?: string
  model?: string
}

export interface QuotaWindow {
  /** The provider's name for what is counted. */
  name: string
  period: 'interval' | 'week'
  /** Absent when unlimited. */
  remainingPercent?: number
  resetsAt?: number
}

export interface Quota {
  windows: QuotaWindow[]
  /** Of a pay-as-you-go account, in its own currency. */
  balance?: string
}

/** The verdict on reading a picture; for a provider that only searches, on a search. */
export interface Check extends Verdict {
  latencyMs: number
  attempts: Attempt[]
  /** For a provider that also searches. It does not decide whether the check passed. */
  search?: Verdict
  quota?: Quota
}

/** When a check fails nothing is changed, and `provider` is absent. */
export interface SaveResult {
  provider?: ProviderInfo
  check?: Check
}

export interface LocalServer {
  kind: ProviderKind
  label: string
  baseUrl: string
  /** Those that say they see come first. */
  models: string[]
}

export type KeychainState = 'ready' | 'locked' | 'missing'

/** A key without what gets copied along with it: quotes, a header's `Bearer`, a web page's invisible characters. */
export function bareKey(pasted: string): string {
  const unquoted = (text: string): string =>
    text
      .trim()
      .replace(/^["'`“‘](.*)["'`”’]$/, '$1')
      .trim()
  return unquoted(unquoted(pasted.replaceAll(/\p{Cf}/gu, '')).replace(/^(authorization:\s*)?bearer\s+/i, ''))
}

const keySchema = z.union([
  z.object({
    value: z
      .string()
      .overwrite(bareKey)
      .regex(/^[!-~]{1,4096}$/, 'A key is one line of ASCII characters with no spaces'),
  }),
  z.object({ env: variableNameSchema }),
])
export type KeyInput = z.infer<typeof keySchema>

const optionNames = providerOptionsSchema.keyof()
const byId = z.object({ id: z.string() })

/** With the id of a saved provider, whatever is absent stays as it is. */
const draftSchema = providerOptionsSchema.extend({
  id: providerIdSchema,
  kind: providerKindSchema.optional(),
  /** Options that go back to the preset's value. */
  reset: z.array(optionNames).optional(),
  /** Replaces the main key. A new origin needs it again, and drops the spares. */
  key: keySchema.optional(),
})
export type ProviderDraft = z.infer<typeof draftSchema>

const checkFirst = { check: z.boolean().default(true) }

export const providerMethods = {
  'providers.presets': method<PresetInfo[]>()(z.object({})),
  /** In the order of the chain. */
  'providers.list': method<ProviderInfo[]>()(z.object({})),
  /**
   * Appends a provider, or changes the one with this id. With neither `region` nor `baseUrl`, the check of a new
   * provider finds the region that accepts the key.
   */
  'providers.save': method<SaveResult>()(draftSchema.extend(checkFirst)),
  /** Sends a picture with a random known answer to this provider alone. A bad verdict is a result, not an error. */
  'providers.test': method<Check>()(byId),
  /** Adds a spare key, or with `replace` takes the place of the key with that id. */
  'providers.setKey': method<SaveResult>()(
    byId.extend({ key: keySchema, replace: z.string().optional(), ...checkFirst }),
  ),
  'providers.removeKey': method<ProviderInfo>()(byId.extend({ key: z.string() })),
  /** These come first; the others keep their order behind them. */
  'providers.order': method<ProviderInfo[]>()(z.object({ ids: z.array(z.string()).min(1) })),
  /** Its keys leave the keychain too. */
  'providers.remove': method<null>()(byId),
  /** Of a saved provider, or of one that is being set up. Saves nothing. */
  'providers.models': method<string[]>()(draftSchema),
  'providers.quota': method<Quota>()(byId),
  /** Looks for Ollama, LM Studio and llama.cpp at their usual addresses on this machine. */
  'providers.findLocal': method<LocalServer[]>()(z.object({})),
  'providers.keychain': method<{ state: KeychainState }>()(z.object({})),
  /**
   * The system's proxy, which serves when neither a provider's setting nor the environment names one. `rule` is what
   * Electron's `session.resolveProxy` gives, such as `PROXY 127.0.0.1:7890` or `DIRECT`; `byOrigin` has the same for
   * single origins. Held until the service stops or the next call.
   */
  'providers.setSystemProxy': method<null>()(
    z.object({ rule: z.string(), byOrigin: z.record(z.string(), z.string()).default({}) }),
  ),
  /**
   * One step of a conversation, on the first provider that answers. Text that was sent is never withdrawn: a failure
   * after it is `provider_failed`. With no provider that can converse it fails with `no_provider`.
   */
  'providers.converse': method<ConverseResult, ConverseEvent>()(conversationSchema),
}
