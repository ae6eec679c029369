import PQueue from 'p-queue'
import type { KeyInfo, ProviderHealth } from '../../shared/api/providers.ts'
import type { Events } from '../core/events.ts'
import type { ProviderFailure } from './failure.ts'
import { modelsFor, type Provider } from './provider.ts'

interface ModelRecord {
  failures: number
  failedAt: number
  restUntil: number
  /** The longest silence in each of its last answers. */
  silences: number[]
}

interface KeyRecord {
  dead: boolean
  /** By model, since providers count their limits by model. */
  spentUntil: Map<string, number>
  barredUntil: Map<string, number>
}

/** One model, asked with one key or none. */
export interface Route {
  model: string
  key?: string
}

const FIRST_REST_SECONDS = 30
const LONGEST_REST_MS = 10 * 60_000
const SAMPLES = 20
const SHORTEST_WAIT_SECONDS = 8

/** What the service has learned about one provider. It starts afresh when the provider's settings change. */
export class Health {
  readonly queue: PQueue
  readonly #provider: Provider
  readonly #events: Events
  readonly #models = new Map<string, ModelRecord>()
  readonly #keys = new Map<string | undefined, KeyRecord>()
  #latencies: number[] = []
  #lastFailure: ProviderHealth['lastFailure']

  constructor(provider: Provider, events: Events, queue = new PQueue()) {
    this.#provider = provider
    this.#events = events
    this.queue = queue
    queue.concurrency = provider.config.concurrency ?? provider.preset.concurrency
  }

  isResting(model: string): boolean {
    return this.#model(model).restUntil > Date.now()
  }

  failedSince(model: string, time: number): boolean {
    return this.#model(model).failedAt >= time
  }

  /** The time that the provider named in `Retry-After`. */
  barredUntil({ model, key }: Route): number {
    return this.#key(key).barredUntil.get(model) ?? 0
  }

  liftBar({ model, key }: Route): void {
    this.#key(key).barredUntil.delete(model)
  }

  keyState(key: string | undefined, models: string[]): Extract<KeyInfo['state'], 'ready' | 'dead' | 'spent'> {
    const { dead, spentUntil } = this.#key(key)
    if (dead) return 'dead'
    return models.length > 0 && models.every((model) => (spentUntil.get(model) ?? 0) > Date.now()) ? 'spent' : 'ready'
  }

  /** How long a model may be silent before another provider starts: twice what is usual for it, above a floor. */
  waitMs(model: string): number {
    const { config, preset, stream } = this.#provider
    const { silences } = this.#model(model)
    const first = preset.waitsByModel[model] ?? Math.max(preset.waitSeconds, stream === preset.stream ? 0 : 30)
    const known = silences.length >= SAMPLES / 2 ? Math.max(first / 2, SHORTEST_WAIT_SECONDS) : first
    return Math.max(1000 * (config.waitSeconds ?? known), 2 * Math.max(0, ...silences))
  }

  heardAfter(model: string, silenceMs: number): void {
    const record = this.#model(model)
    record.silences = [...record.silences, silenceMs].slice(-SAMPLES)
  }

  /** A key that was changed in the keychain takes its record with it. */
  forgetKeysBesides(keys: (string | undefined)[]): void {
    for (const key of this.#keys.keys()) if (!keys.includes(key)) this.#keys.delete(key)
  }

  succeeded({ model, key }: Route, { latencyMs, silenceMs }: { latencyMs: number; silenceMs: number }): void {
    this.heardAfter(model, silenceMs)
    Object.assign(this.#model(model), { failures: 0, failedAt: 0, restUntil: 0 })
    this.#latencies = [...this.#latencies, latencyMs].slice(-SAMPLES)
    const record = this.#key(key)
    record.dead = false
    record.spentUntil.delete(model)
    if (![...this.#keys.values()].some(({ dead }) => dead)) this.#events.clearNotice(this.#noticeId('key_dead'))
    this.#events.clearNotice(this.#noticeId('quota_spent'))
    this.#events.changed('providers')
  }

  /** `siblings` are the models that share the fault when it lies with the whole provider. */
  failed({ model, key }: Route, failure: ProviderFailure, siblings: string[]): void {
    const { reason, handling, particulars, message } = failure
    const now = Date.now()
    this.#lastFailure = { at: now, failure: handling.failure, message }
    const record = this.#key(key)
    if (particulars.retryAfterMs) record.barredUntil.set(model, now + particulars.retryAfterMs)
    if (reason === 'bad_key' && key) record.dead = true
    if (reason === 'no_quota') record.spentUntil.set(model, now + LONGEST_REST_MS)
    const shared =
      handling.blames === 'provider' || reason === 'timeout' || (reason === 'bad_key' && this.#everyKeyIsDead())
    if (handling.cools) for (const resting of shared ? siblings : [model]) this.#rest(resting, particulars.retryAfterMs)
    this.#events.changed('providers')
  }

  tellUser(code: 'key_dead' | 'quota_spent', message: string): void {
    this.#events.raiseNotice({ id: this.#noticeId(code), code, subject: this.#provider.id, message })
  }

  clearNotices(): void {
    for (const code of ['key_dead', 'quota_spent']) this.#events.clearNotice(this.#noticeId(code))
  }

  summary(): ProviderHealth {
    const ability = this.#provider.abilities.includes('vision') ? 'vision' : 'search'
    const retryAt = Math.min(...modelsFor(this.#provider, ability).map((model) => this.#model(model).restUntil))
    const latencyMs = this.#latencies.toSorted((a, b) => a - b)[Math.floor(this.#latencies.length / 2)]
    const known = { latencyMs, lastFailure: this.#lastFailure }
    if (retryAt > Date.now() && retryAt < Infinity) return { state: 'cooling', retryAt, ...known }
    return { state: latencyMs === undefined ? 'unknown' : 'ok', ...known }
  }

  #everyKeyIsDead(): boolean {
    return [...this.#keys.values()].filter(({ dead }) => dead).length >= this.#provider.config.keys.length
  }

  #rest(model: string, atLeastMs = 0): void {
    const record = this.#model(model)
    record.failedAt = Date.now()
    // Requests that fail together are one fault.
    if (!this.isResting(model)) record.failures++
    const restMs = 1000 * (this.#provider.config.coolDownSeconds ?? FIRST_REST_SECONDS)
    const grown = Math.min(restMs * 2 ** Math.min(record.failures - 1, 20), Math.max(restMs, LONGEST_REST_MS))
    record.restUntil = record.failedAt + Math.max(grown, atLeastMs)
  }

  #noticeId(code: string): string {
    return `${code}:${this.#provider.id}`
  }

  #model(model: string): ModelRecord {
    const record = this.#models.get(model) ?? { failures: 0, failedAt: 0, restUntil: 0, silences: [] }
    this.#models.set(model, record)
    return record
  }

  #key(key: string | undefined): KeyRecord {
    const record = this.#keys.get(key) ?? { dead: false, spentUntil: new Map(), barredUntil: new Map() }
    this.#keys.set(key, record)
    return record
  }
}
