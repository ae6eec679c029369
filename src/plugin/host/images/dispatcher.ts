import { messageOf } from '../../../shared/errors.ts'
import type { Chunk, Context, Finish, ModelName, ModelRequest, Scope, Services } from '../dsh.ts'
import type { Host } from '../host.ts'
import { Recent } from '../recent.ts'
import type { Presenter } from './presenter.ts'
import { withReasoningNote } from './reasoning-note.ts'
import { mentionsImages, RequestImages } from './request-images.ts'
import type { Sight } from './sight.ts'

type Next = () => AsyncIterable<Chunk>

/** Decides, for each model request that has images, which model gets it and in what form. */
export class Dispatcher {
  readonly #host: Host
  readonly #ctx: Context
  /** Held, so that a request under way can finish after dsh has unloaded us. */
  readonly #llm: Services['llm']
  readonly #sight: Sight
  readonly #presenter: Presenter
  /** dsh's requests are frozen, so a changed one is sent anew and comes by here a second time. */
  readonly #ours = new WeakSet<ModelRequest>()
  /** By conversation: the turn in which the vision model failed. */
  readonly #failedTurns = new Recent<string>(100)

  constructor(host: Host, scope: Scope<'llm'>, sight: Sight, presenter: Presenter) {
    this.#host = host
    this.#ctx = scope
    this.#llm = scope.llm
    this.#sight = sight
    this.#presenter = presenter
  }

  intercept(request: ModelRequest, next: Next): AsyncIterable<Chunk> {
    const images = this.#ours.has(request) ? undefined : this.#imagesOf(request)
    return images ? this.#dispatch(images, next) : next()
  }

  #imagesOf(request: ModelRequest): RequestImages | undefined {
    try {
      if (!request.messages.some(mentionsImages)) return undefined
      const session = request.sessionId === undefined ? undefined : this.#ctx.get('sessions')?.get(request.sessionId)
      return new RequestImages(request, session)
    } catch (error) {
      this.#host.warn('a request has a form that we do not know', error)
      return undefined
    }
  }

  async *#dispatch(images: RequestImages, next: Next): AsyncGenerator<Chunk> {
    const { request } = images
    let nextIsSpent = false
    const send = (changed: ModelRequest): AsyncIterable<Chunk> => {
      if (changed !== request || nextIsSpent) return this.#send(changed)
      nextIsSpent = true
      return next()
    }

    if (await this.#sight.getsPixels(request, images.session?.header.origin === 'subagent')) {
      const withPixels = await this.#presenter.forOwnModel(images)
      // The user's word that a model sees does not bind dsh's adapter, which has a catalogue of its own.
      if (yield* unlessImagesAreRefused(send(withPixels))) return
    } else {
      const target = await this.#routeFor(images)
      if (target && (yield* this.#divert(images, target))) return
    }
    yield* send(await this.#presenter.asText(images))
  }

  #send(request: ModelRequest): AsyncIterable<Chunk> {
    // A request that is sent after a cancel can leave the turn without its end.
    request.signal?.throwIfAborted()
    const copy = { ...request }
    this.#ours.add(copy)
    return this.#llm.stream(copy)
  }

  async #routeFor({ request, places, conversation, turn }: RequestImages): Promise<ModelName | undefined> {
    const { mode, visionModel } = this.#host.settings
    if (mode !== 'route' || !visionModel || request.purpose || !places.some(({ inThisTurn }) => inThisTurn)) return
    if (this.#failedTurns.get(conversation) === turn) return
    return (await this.#sight.sees(visionModel)) ? visionModel : undefined
  }

  /** Hands one step to the vision model; the conversation keeps its own. False if nothing came of it. */
  async *#divert(images: RequestImages, target: ModelName): AsyncGenerator<Chunk, boolean> {
    // The effort and the cap were chosen for another model, which this one may not accept.
    const {
      reasoningEffort: _effort,
      maxTokens: _cap,
      ...request
    } = await this.#presenter.forVisionModel(images, target)
    let begun = false
    const giveUp = (cause: string): void => {
      this.#failedTurns.set(images.conversation, images.turn)
      if (!request.signal?.aborted) this.#host.warn('the vision model failed, so the image is described', cause)
    }
    try {
      const note = `This turn has an image, so ${target.provider}/${target.model} answers it.`
      for await (const chunk of withReasoningNote(this.#send({ ...request, ...target }), note)) {
        const failure = chunk.type === 'finish' ? chunk.reason.failure : undefined
        if (failure) {
          giveUp(failure.message)
          if (begun) yield retryable(failure.message)
          return begun
        }
        if (!begun) this.#presenter.noteAnswered(images)
        begun = true
        // Without the adapter's private state, which the log would hand to the conversation's own model.
        yield chunk.type === 'finish' ? { type: 'finish', reason: chunk.reason } : chunk
      }
    } catch (error) {
      giveUp(messageOf(error))
      if (begun) yield retryable(messageOf(error))
    }
    return begun
  }
}

/** Makes dsh drop a broken-off answer and ask again, which then gets the description. */
function retryable(message: string): Finish {
  return { type: 'finish', reason: { kind: 'error', failure: { code: 'TRANSPORT', message } } }
}

/** Passes a stream on, unless it opens with the adapter's refusal of images; false in that case. */
async function* unlessImagesAreRefused(stream: AsyncIterable<Chunk>): AsyncGenerator<Chunk, boolean> {
  let first = true
  for await (const chunk of stream) {
    if (first && chunk.type === 'finish' && chunk.reason.failure?.code === 'UNSUPPORTED_CONTENT') return false
    first = false
    yield chunk
  }
  return true
}
