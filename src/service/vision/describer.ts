import { LRUCache } from 'lru-cache'
import type { StoredImage } from '../../shared/api/images.ts'
import type { OcrResult } from '../../shared/api/ocr.ts'
import type { DescribeRequest, Reading, ReadingEvent, Selection } from '../../shared/api/vision.ts'
import { assertImageCount } from '../../shared/limits.ts'
import { InFlight, type Sharing } from '../core/in-flight.ts'
import type { Call } from '../core/index.ts'
import type { ImageLimits, PreparedImage } from '../images/types.ts'
import { askProviders } from './ask-providers.ts'
import { cacheKey, everyProviderFailed, listFailures, recorded } from './ledger.ts'
import { ocrKey, readOnDevice, toOcrAnswer } from './on-device.ts'
import { generalQuestion } from './prompts.ts'
import type { Answer, Ledger, VisionParts } from './types.ts'

type Sourced = Answer & Pick<Reading, 'source'>

interface Job {
  key: string
  images: StoredImage[]
  prompt: string | undefined
  selection: Selection
  fresh: boolean
  /** Undefined when no provider may be asked. */
  limits: ImageLimits | undefined
}

/** The reading pipeline: cache, then the provider chain, then on-device OCR. */
export class Describer {
  readonly #parts: VisionParts
  readonly #flights = new InFlight<Reading, ReadingEvent>()
  readonly #preparedAhead = new LRUCache<string, PreparedImage>({ max: 20, ttl: 10 * 60_000, ttlAutopurge: true })

  constructor(parts: VisionParts) {
    this.#parts = parts
  }

  async describe(request: DescribeRequest, call: Call<ReadingEvent>): Promise<Reading> {
    const job = this.#plan(request)
    const known = job.fresh ? undefined : this.#cached(job)
    if (known) return { ...known, cached: true, attempts: [], totalMs: 0 }
    const entry = { caller: call.caller, kind: 'describe', images: job.images, prompt: job.prompt ?? '' } as const
    return this.#flights.join(`${job.key}/${job.limits ? 'provider' : 'ocr'}`, call, async (shared) => ({
      ...(await recorded(this.#parts, entry, (ledger) => this.#read(job, ledger, shared))),
      cached: false,
    }))
  }

  /** Does everything for a draft that may be done before Send. */
  async anticipate(id: string, call: Call): Promise<void> {
    const job = this.#plan({ images: [id] })
    const { limits } = job
    if (!limits || this.#parts.core.settings.current.dsh.readOnPaste) {
      await this.describe({ images: [id] }, { ...call, emit: () => {} })
    } else if (!this.#cached(job)) {
      for (const image of job.images) {
        this.#preparedAhead.set(
          cacheKey(image.id, limits, this.#maxTiles(job)),
          await this.#prepare(job, image, limits, call.signal),
        )
      }
    }
  }

  /** Whether the general reading of an image could now come from a provider. */
  canImprove(id: string): boolean {
    const job = this.#plan({ images: [id] })
    return (
      this.#parts.history.cached(job.key) !== undefined || (job.limits !== undefined && this.#parts.chain.worthAsking())
    )
  }

  #plan({ images: ids, prompt: asked, fresh = false, provider, model, baseUrl, imageMode }: DescribeRequest): Job {
    assertImageCount(ids.length)
    const { core, chain, images: store } = this.#parts
    const selection = { provider, model, baseUrl, imageMode }
    const limits = chain.imageLimits(selection)
    const images = ids.map((id) => store.info(id))
    const prompt = asked?.trim() || undefined
    const question = prompt ?? { general: core.settings.current.vision.prompt }
    const key = cacheKey(
      'reading',
      images.map(({ id }) => id),
      question,
      provider,
      model,
      baseUrl,
    )
    return { key, images, prompt, selection, fresh, limits }
  }

  #cached({ key, images, limits }: Job): Sourced | undefined {
    const { history } = this.#parts
    const answer = history.cached<Answer>(key)
    if (answer) return { ...answer, source: 'provider' }
    if (limits) return undefined
    const results = images.map((image) => history.cached<OcrResult>(ocrKey(this.#parts, image)))
    if (!results.every((result) => result !== undefined)) return undefined
    return { ...toOcrAnswer(this.#parts, images, results), source: 'ocr' }
  }

  async #read(job: Job, ledger: Ledger, { signal, emit }: Sharing<ReadingEvent>): Promise<Sourced> {
    const { limits, selection } = job
    if (!limits) return { ...(await this.#readTextOnly(job, ledger, signal)).answer, source: 'ocr' }

    const settings = this.#parts.core.settings.current
    const deadline = Date.now() + settings.vision.deadlineSeconds * 1000
    const subjects = await Promise.all(
      job.images.map(async (image) => ({ image, prepared: await this.#prepare(job, image, limits, signal) })),
    )
    const prompt = job.prompt ?? generalQuestion(settings)
    const answer = await askProviders(this.#parts, ledger, subjects, { prompt, selection, deadline, signal, emit })
    if (answer) {
      if (answer.complete) ledger.toCache[job.key] = answer
      return { ...answer, source: 'provider' }
    }

    emit({ type: 'reset' })
    const failures = listFailures(ledger.attempts)
    const standIn = await this.#readTextOnly(job, ledger, signal).catch((error: unknown) => {
      signal.throwIfAborted()
      this.#parts.core.log.warn({ err: error }, 'OCR could not stand in')
    })
    if (!standIn?.foundText) throw everyProviderFailed(ledger.attempts)
    return {
      ...standIn.answer,
      source: 'stand-in',
      notes: [`No provider answered: ${failures}`, ...standIn.answer.notes],
    }
  }

  async #readTextOnly(
    { images, fresh }: Job,
    ledger: Ledger,
    signal: AbortSignal,
  ): Promise<{ answer: Answer; foundText: boolean }> {
    const results = await Promise.all(
      images.map((image) => readOnDevice(this.#parts, ledger, image, { fresh, signal })),
    )
    return { answer: toOcrAnswer(this.#parts, images, results), foundText: results.some(({ text }) => text !== '') }
  }

  async #prepare(job: Job, image: StoredImage, limits: ImageLimits, signal: AbortSignal): Promise<PreparedImage> {
    const maxTiles = this.#maxTiles(job)
    const key = cacheKey(image.id, limits, maxTiles)
    const ahead = this.#preparedAhead.get(key)
    this.#preparedAhead.delete(key)
    return ahead ?? this.#parts.engine.prepare(await this.#parts.images.open(image.id), limits, maxTiles, signal)
  }

  /** Images of one call go in one request, so they share the cap. */
  #maxTiles({ images }: Job): number {
    return Math.max(1, Math.floor(this.#parts.core.settings.current.vision.maxTiles / images.length))
  }
}
