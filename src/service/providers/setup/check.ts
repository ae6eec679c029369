import type { Attempt } from '../../../shared/api/attempt.ts'
import type { Check, Verdict } from '../../../shared/api/providers.ts'
import type { Call } from '../../core/index.ts'
import { Events } from '../../core/events.ts'
import { Trial } from '../chain/trial.ts'
import { ProviderFailure } from '../failure.ts'
import { Health } from '../health.ts'
import type { ProviderParts } from '../parts.ts'
import { answererOf, modelsFor, resolveProvider, SEARCH_MODEL, type Provider } from '../provider.ts'
import { notOnThisMachine } from '../roster.ts'
import { findSources } from '../search-sources.ts'
import { asQuestion, talk } from '../talk.ts'
import { askDirectly, findRegion, listModels, type Target } from './ask-directly.ts'
import { createRiddle, RIDDLE_QUESTION, solves } from './picture.ts'

export interface CheckRequest {
  provider: Provider
  /** Fails with `ProviderFailure` when there is no key to be had. */
  findKey: () => Promise<string | undefined>
  /** A saved provider's, which learns from the check. */
  health?: Health
  /** Whether the provider may move to another region that accepts its key. */
  mayMove?: boolean
}

const SEARCH_QUERY = 'weather'
const HOSTED_LIMIT_MS = 30_000
const QUOTE_LENGTH = 120

/** Tests one provider, with no fallback. Gives back the provider as it passed, with any region or model that was found. */
export function checkProvider(
  parts: ProviderParts,
  request: CheckRequest,
  call: Call,
): Promise<{ check: Check; provider: Provider }> {
  return parts.core.events.whileWorking(() => new Examination(parts, request, call).run())
}

class Examination {
  readonly #parts: ProviderParts
  readonly #request: CheckRequest
  readonly #call: Call
  readonly #attempts: Attempt[] = []
  #target: Target

  constructor(parts: ProviderParts, request: CheckRequest, call: Call) {
    this.#parts = parts
    this.#request = request
    this.#call = call
    this.#target = { provider: request.provider, key: undefined }
  }

  async run(): Promise<{ check: Check; provider: Provider }> {
    const startedAt = Date.now()
    let verdict: Verdict = { code: 'provider_error', message: 'Cancelled.' }
    try {
      verdict = await this.#judge().catch(toVerdict)
      const latencyMs = this.#attempts.find(({ status }) => status === 'ok')?.latencyMs ?? Date.now() - startedAt
      const extras = verdict.code === 'ok' ? await this.#extras() : {}
      return { check: { ...verdict, ...extras, latencyMs, attempts: this.#attempts }, provider: this.#target.provider }
    } finally {
      const by = verdict.code === 'ok' ? answererOf(this.#target.provider, verdict.model ?? SEARCH_MODEL) : undefined
      const entry = {
        caller: this.#call.caller,
        kind: 'test' as const,
        images: [],
        prompt: '',
        text: verdict.message,
        by,
      }
      if (this.#attempts.length > 0)
        this.#parts.history.record({ ...entry, attempts: this.#attempts, totalMs: Date.now() - startedAt })
    }
  }

  async #judge(): Promise<Verdict> {
    const { provider, findKey, mayMove } = this.#request
    if (this.#parts.roster.isBlocked(provider)) return { code: 'local_only', message: notOnThisMachine(provider.id) }
    this.#target.key = await findKey()
    const verdict = await this.#examine().catch(toVerdict)
    const unreached = mayMove && (verdict.code === 'no_network' || verdict.code === 'timeout')
    if (verdict.code !== 'bad_key' && !unreached) return verdict
    const { accepting, unanswered } = await findRegion(this.#parts, this.#target, this.#call.signal)
    if (!accepting) {
      const doubt =
        unanswered && !unreached ? ` It may belong to the region "${unanswered}", which could not be asked.` : ''
      return { ...verdict, message: verdict.message + doubt }
    }
    if (!mayMove) {
      const message = `The key belongs to the region "${accepting.region}", not to "${provider.region}".`
      return { code: 'wrong_region', region: accepting.region, message }
    }
    this.#target.provider = accepting
    return this.#examine()
  }

  async #examine(): Promise<Verdict> {
    if (!this.#target.provider.abilities.includes('vision')) return this.#search()
    if (modelsFor(this.#target.provider, 'vision').length === 0) await this.#chooseModel()
    const { provider } = this.#target
    const riddle = await createRiddle(this.#parts.engine, provider.limits, this.#call.signal)
    const look = async (trial: Trial): Promise<void> => {
      const { text } = await talk(trial, asQuestion(RIDDLE_QUESTION, [riddle.image]))
      if (solves(riddle, text)) return
      const said = text.replaceAll(/\s+/g, ' ').slice(0, QUOTE_LENGTH).toWellFormed()
      throw new ProviderFailure(
        'cannot_see',
        `The model ${trial.route.model} did not see the test picture: it shows ${riddle.answer.join(', ')}, and the reply was "${said}".`,
      )
    }

    // A blind model that the user named would invent readings as a fallback. A preset's own are known to see.
    const ownModels = provider.models.filter((name) => !provider.preset.models.includes(name))
    const verdicts: Verdict[] = []
    for (const model of modelsFor(provider, 'vision')) {
      const failure = await this.#try(model, look)
      verdicts.push({
        ...(failure ? toVerdict(failure) : { code: 'ok', message: 'It read the test picture correctly.' }),
        model,
      })
      if (failure?.handling.blames === 'provider' || failure?.reason === 'bad_key' || failure?.reason === 'timeout')
        break
      if (!failure && ownModels.length === 0) break
    }
    return (
      verdicts.find(({ code, model = '' }) => code === 'cannot_see' && ownModels.includes(model)) ??
      verdicts.find(({ code }) => code === 'ok') ??
      verdicts.find(({ code }) => code !== 'unknown_model') ??
      verdicts[0]!
    )
  }

  async #chooseModel(): Promise<void> {
    const [model] = await listModels(this.#parts, this.#target, this.#call.signal)
    if (!model) throw new ProviderFailure('unknown_model', 'It lists no models. Load one, or name one with --model.')
    this.#target.provider = resolveProvider(
      { ...this.#target.provider.config, models: [model] },
      this.#parts.core.settings.current,
    )
  }

  async #search(): Promise<Verdict> {
    const failure = await this.#try(SEARCH_MODEL, (trial) => findSources(trial, SEARCH_QUERY))
    return failure ? toVerdict(failure) : { code: 'ok', message: 'It answered a test search.' }
  }

  async #extras(): Promise<Pick<Check, 'search' | 'quota'>> {
    const { abilities } = this.#target.provider
    const [search, quota] = await Promise.all([
      abilities.includes('vision') && abilities.includes('search') ? this.#search() : undefined,
      askDirectly(this.#parts, this.#target, this.#call.signal, (driver, link) => driver.quota?.(link)).catch(
        () => undefined,
      ),
    ])
    return { search, quota }
  }

  async #try(model: string, perform: (trial: Trial) => Promise<unknown>): Promise<ProviderFailure | undefined> {
    const { provider, key } = this.#target
    const { signal } = this.#call
    signal.throwIfAborted()
    const health = this.#request.health ?? new Health(provider, new Events())
    const deadlineMs = this.#parts.core.settings.current.vision.deadlineSeconds * 1000
    const limitMs = provider.preset.local
      ? deadlineMs
      : Math.min(deadlineMs, Math.max(HOSTED_LIMIT_MS, 2 * health.waitMs(model)))
    const trial = new Trial(this.#parts, { provider, health, models: [model] }, { model, key }, { waitMs: limitMs / 2 })
    const timer = setTimeout(() => trial.stop('timeout'), limitMs)
    const cancel = (): void => trial.stop('cancelled')
    signal.addEventListener('abort', cancel)
    const outcome = await trial.run(perform)
    clearTimeout(timer)
    signal.removeEventListener('abort', cancel)
    if ('result' in outcome) health.liftBar(trial.route)
    if (trial.record) this.#attempts.push(trial.record)
    signal.throwIfAborted()
    return 'failure' in outcome ? outcome.failure : undefined
  }
}

function toVerdict(error: unknown): Verdict {
  if (!(error instanceof ProviderFailure)) throw error
  const { proxy, variable } = error.particulars
  return { code: error.handling.verdict, message: error.message, proxy, variable }
}
