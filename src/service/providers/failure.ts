import type { FailureClass } from '../../shared/api/attempt.ts'
import type { VerdictCode } from '../../shared/api/providers.ts'

interface Handling {
  failure: FailureClass
  verdict: VerdictCode
  /** What is at fault, and so what the next attempt must change. */
  blames: 'key' | 'model' | 'provider'
  /** False when the fault lies with this one request, so that the provider keeps its place. */
  cools: boolean
}

/** Every way in which an attempt fails, and what follows from it. */
const reasons = {
  bad_key: { failure: 'auth', verdict: 'bad_key', blames: 'key', cools: true },
  key_missing: { failure: 'auth', verdict: 'key_missing', blames: 'provider', cools: false },
  keychain_locked: { failure: 'auth', verdict: 'keychain_locked', blames: 'provider', cools: false },
  no_quota: { failure: 'quota', verdict: 'no_quota', blames: 'key', cools: true },
  rate_limited: { failure: 'rate', verdict: 'rate_limited', blames: 'key', cools: true },
  queue_full: { failure: 'rate', verdict: 'rate_limited', blames: 'provider', cools: false },
  held_back: { failure: 'rate', verdict: 'rate_limited', blames: 'key', cools: false },
  moderation: { failure: 'moderation', verdict: 'provider_error', blames: 'model', cools: false },
  bad_input: { failure: 'bad_input', verdict: 'provider_error', blames: 'model', cools: false },
  cannot_see: { failure: 'bad_input', verdict: 'cannot_see', blames: 'model', cools: true },
  unknown_model: { failure: 'bad_input', verdict: 'unknown_model', blames: 'model', cools: true },
  local_only: { failure: 'bad_input', verdict: 'local_only', blames: 'provider', cools: false },
  wrong_address: { failure: 'network', verdict: 'wrong_address', blames: 'provider', cools: true },
  no_network: { failure: 'network', verdict: 'no_network', blames: 'provider', cools: true },
  proxy_fault: { failure: 'network', verdict: 'proxy_fault', blames: 'provider', cools: true },
  timeout: { failure: 'network', verdict: 'timeout', blames: 'model', cools: true },
  server: { failure: 'network', verdict: 'provider_error', blames: 'model', cools: true },
  empty: { failure: 'empty', verdict: 'provider_error', blames: 'model', cools: true },
} satisfies Record<string, Handling>

export type Reason = keyof typeof reasons

interface Particulars {
  retryAfterMs?: number
  proxy?: string
  variable?: string
}

/** What a driver throws. The message is for people, and may quote the provider. */
export class ProviderFailure extends Error {
  override readonly name = 'ProviderFailure'
  readonly reason: Reason
  readonly handling: Handling
  readonly particulars: Particulars

  constructor(reason: Reason, message: string, particulars: Particulars = {}) {
    super(message)
    this.reason = reason
    this.handling = reasons[reason]
    this.particulars = particulars
  }
}
