import { ProviderFailure } from '../failure.ts'
import type { Route } from '../health.ts'
import type { ProviderParts } from '../parts.ts'
import type { Candidate } from '../roster.ts'

export interface Step extends Route {
  /** How often it was put back. A step that was goes after the untried steps of every provider. */
  repeats: number
  notBefore: number
  /** Set when it is known, with nothing sent, that the step fails. */
  doomed?: ProviderFailure
}

const MAX_REPEATS = 4
const LONGEST_PAUSE_SECONDS = 20

/** What is left to try at one provider during one call: each model with each key, one at a time. */
export class Lane {
  readonly candidate: Candidate
  readonly #parts: ProviderParts
  readonly #deadline: number
  #steps: Step[] | undefined

  constructor(parts: ProviderParts, candidate: Candidate, deadline: number) {
    this.#parts = parts
    this.candidate = candidate
    this.#deadline = deadline
  }

  /** When a step of this sort may start; infinity when none is left. */
  readyAt(sort: 'untried' | 'any'): number {
    if (!this.#steps) return 0
    const steps = this.#steps.filter(({ repeats }) => sort === 'any' || repeats === 0)
    return Math.min(...steps.map((step) => this.#startOf(step)))
  }

  hasModelBesides(model: string): boolean {
    return this.#steps?.some((step) => step.model !== model) ?? false
  }

  /** Undefined when every step that is left must wait. */
  async take(): Promise<Step | undefined> {
    const steps = (this.#steps ??= await this.#plan())
    const index = steps.findIndex((step) => this.#startOf(step) <= Date.now())
    const [step] = index < 0 ? [] : steps.splice(index, 1)
    const barredMs = step ? this.candidate.health.barredUntil(step) - Date.now() : 0
    if (!step || barredMs <= 0) return step
    return {
      ...step,
      doomed: new ProviderFailure(
        'held_back',
        `It asked not to be called for another ${Math.ceil(barredMs / 1000)} s.`,
      ),
    }
  }

  putBack(step: Step, pauseMs = 0): void {
    const notBefore = Date.now() + pauseMs
    if (notBefore < this.#deadline) this.#steps?.push({ ...step, repeats: step.repeats + 1, notBefore })
  }

  close(): void {
    this.#steps = []
  }

  /** Drops the steps that would fail in the same way. */
  learn(step: Step, { reason, handling, particulars, message }: ProviderFailure): void {
    const { provider, health, models } = this.candidate
    const survives = ({ model, key }: Step): boolean => {
      if (handling.blames === 'key') return reason !== 'bad_key' || key !== step.key
      return handling.blames === 'model' && model !== step.model
    }
    this.#steps = this.#steps?.filter(survives) ?? []

    if (
      (reason === 'rate_limited' || (reason === 'server' && particulars.retryAfterMs)) &&
      step.repeats < MAX_REPEATS
    ) {
      const first = provider.config.retrySeconds ?? provider.preset.retrySeconds
      const seconds = Math.min(first * 2 ** step.repeats, Math.max(first, LONGEST_PAUSE_SECONDS))
      const asked = particulars.retryAfterMs
      // A provider whose `Retry-After` proved too short gets our growing pauses as well.
      this.putBack(step, asked && step.repeats === 0 ? asked : Math.max(asked ?? 0, seconds * 1000))
    }
    if (reason === 'bad_key' && step.key) {
      this.#parts.keys.reread(provider)
      health.tellUser(
        'key_dead',
        `A key of the provider "${provider.id}" no longer works and was set aside. ${message}`,
      )
    }
    if (reason === 'no_quota' && this.#steps.length === 0 && health.keyState(step.key, models) === 'spent') {
      health.tellUser('quota_spent', `The provider "${provider.id}" is out of quota. ${message}`)
    }
  }

  /** A wait that outlasts the call is not waited for: the step fails at once and says why. */
  #startOf(step: Step): number {
    const barredUntil = this.candidate.health.barredUntil(step)
    return Math.max(step.notBefore, barredUntil < this.#deadline ? barredUntil : 0)
  }

  async #plan(): Promise<Step[]> {
    const { provider, health, models } = this.candidate
    const untried = { repeats: 0, notBefore: 0 }
    let keys: (string | undefined)[]
    try {
      keys = await this.#parts.keys.usable(provider)
    } catch (error) {
      if (!(error instanceof ProviderFailure)) throw error
      return [{ ...untried, model: models[0] ?? '', doomed: error }]
    }
    health.forgetKeysBesides(keys)
    // With no other key, a dead one is tried after all: providers do refuse good keys for a while.
    const live = keys.filter((key) => health.keyState(key, models) !== 'dead')
    const rank = ({ model, key }: Route): number =>
      2 * Number(health.keyState(key, [model]) === 'spent') + Number(health.isResting(model))
    return models
      .flatMap((model) => (live.length > 0 ? live : keys).map((key) => ({ ...untried, model, key })))
      .toSorted((a, b) => rank(a) - rank(b))
  }
}
