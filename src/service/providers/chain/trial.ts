import type { Attempt } from '../../../shared/api/attempt.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { Ending, Link } from '../drivers/types.ts'
import { ProviderFailure } from '../failure.ts'
import type { Route } from '../health.ts'
import type { ProviderParts } from '../parts.ts'
import type { Provider } from '../provider.ts'
import { notOnThisMachine, type Candidate } from '../roster.ts'

/** `silent`: quiet for longer than is usual for it. `stalled`: for several times as long. */
export type Pace = 'lively' | 'silent' | 'stalled'

export interface Watcher {
  waitMs: number
  onPace?: () => void
  onLife?: () => void
  onText?: (text: string) => void
  /** Asked when a place in the queue comes up. True puts the attempt off, with nothing sent. */
  putOff?: () => boolean
}

export type TrialOutcome<Result> = { result: Result } | { failure: ProviderFailure } | { unfinished: true }

const MAX_WAITING = 100
const STALLED_AFTER_WAITS = 3

/** One attempt at one provider, model and key: its place in the queue, its silence and its record. */
export class Trial {
  readonly provider: Provider
  readonly route: Route
  pace: Pace = 'lively'
  /** Whether any of the answer has come, and not only reasoning. */
  hasSpoken = false
  /** Absent for an attempt that was given up before anything was sent. */
  record: Attempt | undefined
  readonly #parts: ProviderParts
  readonly #candidate: Candidate
  readonly #watcher: Watcher
  readonly #stopper = new AbortController()
  readonly #totals: Pick<Attempt, 'pixelsSent' | 'bytesSent' | 'inputTokens' | 'outputTokens'> = {
    pixelsSent: 0,
    bytesSent: 0,
  }
  #failure: ProviderFailure | undefined
  #sentAt: number | undefined
  #open = 0
  #heardAt = 0
  #longestSilence = 0
  #timer: NodeJS.Timeout | undefined

  constructor(parts: ProviderParts, candidate: Candidate, route: Route, watcher: Watcher) {
    this.#parts = parts
    this.#candidate = candidate
    this.provider = candidate.provider
    this.route = route
    this.#watcher = watcher
  }

  get signal(): AbortSignal {
    return this.#stopper.signal
  }

  /** Undefined while it waits in the queue. */
  get sentAt(): number | undefined {
    return this.#sentAt
  }

  async run<Result>(perform: (trial: Trial) => Promise<Result>): Promise<TrialOutcome<Result>> {
    try {
      const result = await perform(this)
      const { latencyMs } = this.#close('ok')
      this.#candidate.health.succeeded(this.route, { latencyMs, silenceMs: this.#longestSilence })
      return { result }
    } catch (error) {
      if (!this.signal.aborted) this.#fail(error)
      const failure = this.#failure
      if (failure) this.#close('failed', failure)
      else if (this.#sentAt) this.#close('cancelled', this.pace === 'lively' ? undefined : this.#silence())
      return failure ? { failure } : { unfinished: true }
    } finally {
      clearTimeout(this.#timer)
    }
  }

  /** Sends one request when the provider has room for it. Time in the queue is not silence. */
  async send<Reply>(size: { pixels: number; bytes: number }, request: (link: Link) => Promise<Reply>): Promise<Reply> {
    const { core, network, roster } = this.#parts
    const { queue } = this.#candidate.health
    const { provider, signal } = this
    if (queue.size >= MAX_WAITING)
      throw new ProviderFailure('queue_full', `${MAX_WAITING} requests are waiting for it already.`)
    const work = async (): Promise<Reply> => {
      if (!this.#sentAt && this.#watcher.putOff?.()) this.#stopper.abort()
      signal.throwIfAborted()
      if (roster.isBlocked(provider)) throw new ProviderFailure('local_only', notOnThisMachine(provider.id))
      this.#sentAt ??= Date.now()
      this.#totals.pixelsSent += size.pixels
      this.#totals.bytesSent += size.bytes
      if (this.#open++ === 0) this.#heardAt = Date.now()
      this.#heard()
      try {
        return await request({ core, network, endpoint: provider, ...this.route, signal, alive: () => this.#heard() })
      } catch (error) {
        // Noted before the place is freed, so that whoever waits for it knows.
        if (!signal.aborted) this.#fail(error)
        throw error
      } finally {
        this.#open--
        if (!signal.aborted) this.#heard()
      }
    }
    return queue.add(work, { signal })
  }

  say(text: string): void {
    this.hasSpoken = true
    if (!this.signal.aborted) this.#watcher.onText?.(text)
  }

  count({ inputTokens, outputTokens }: Ending): void {
    if (inputTokens) this.#totals.inputTokens = (this.#totals.inputTokens ?? 0) + inputTokens
    if (outputTokens) this.#totals.outputTokens = (this.#totals.outputTokens ?? 0) + outputTokens
  }

  /** Ends the attempt because its answer is no longer wanted, or because its time is up. */
  stop(why: 'cancelled' | 'timeout'): void {
    if (this.signal.aborted) return
    if (why === 'timeout') {
      this.#failure = this.#sentAt
        ? this.#silence()
        : new ProviderFailure('queue_full', 'The time ran out before its turn came.')
    }
    // A resting model server would lose its next image to the cloud, for slowness alone.
    if (this.pace !== 'lively' && !this.provider.preset.local) this.#note(this.#silence())
    // It spoke late and lost, so next time it is given longer and no second provider is paid.
    if (this.pace === 'lively' && this.#longestSilence > this.#watcher.waitMs) {
      this.#candidate.health.heardAfter(this.route.model, this.#longestSilence)
    }
    this.#stopper.abort()
  }

  #fail(error: unknown): void {
    this.#failure = error instanceof ProviderFailure ? error : this.#unexpected(error)
    this.#note(this.#failure)
    this.#stopper.abort()
  }

  #note(failure: ProviderFailure): void {
    this.#candidate.health.failed(this.route, failure, this.#candidate.models)
  }

  #unexpected(error: unknown): ProviderFailure {
    this.#parts.core.log.warn({ err: error, provider: this.provider.id }, 'an attempt failed in an unexpected way')
    return this.#sentAt
      ? new ProviderFailure('server', `The reply could not be understood: ${messageOf(error)}`)
      : new ProviderFailure('bad_input', messageOf(error))
  }

  #silence(): ProviderFailure {
    const { network } = this.#parts
    const seconds = Math.round((Date.now() - this.#heardAt) / 100) / 10
    const url = URL.parse(this.provider.baseUrl)
    const proxy = url && network.proxyFor(url, this.provider.proxy)
    const what = this.pace === 'lively' ? 'The answer was not complete in time' : `Nothing came for ${seconds} s`
    return new ProviderFailure(
      'timeout',
      `${what}${proxy ? ` through the proxy ${proxy.name} (from ${proxy.source})` : ''}.`,
    )
  }

  #heard(): void {
    const { waitMs, onLife } = this.#watcher
    const now = Date.now()
    this.#longestSilence = Math.max(this.#longestSilence, now - this.#heardAt)
    this.#heardAt = now
    this.pace = 'lively'
    onLife?.()
    clearTimeout(this.#timer)
    if (this.#open === 0) return
    this.#slowDown('silent', waitMs, () => this.#slowDown('stalled', waitMs * (STALLED_AFTER_WAITS - 1)))
  }

  #slowDown(pace: Pace, afterMs: number, then?: () => void): void {
    this.#timer = setTimeout(() => {
      this.pace = pace
      then?.()
      this.#watcher.onPace?.()
    }, afterMs)
  }

  #close(status: Attempt['status'], failure?: ProviderFailure): Attempt {
    const { id, origin, local } = this.provider
    const startedAt = this.#sentAt ?? Date.now()
    return (this.record = {
      provider: id,
      model: this.route.model,
      origin: this.#sentAt ? origin : undefined,
      local: local || !this.#sentAt,
      startedAt,
      latencyMs: Date.now() - startedAt,
      status,
      failure: failure?.handling.failure,
      error: failure?.message,
      ...this.#totals,
    })
  }
}
