import { messageOf } from '../../../shared/errors.ts'
import type { Chunk, Finish, ModelName, ModelRequest, Scope } from '../dsh.ts'
import type { Host } from '../host.ts'
import { Recent } from '../recent.ts'
import type { Presenter } from './presenter.ts'
import { mentionsImages, RequestImages } from './request-images.ts'
import type { Sight } from './sight.ts'

type Next = () => AsyncIterable<Chunk>

/** Decides, for each model request that has images, which model gets it and in what form. */
export class Dispatcher {
  readonly #host: Host
  readonly #scope: Scope<'llm'>
  readonly #sight: Sight
  readonly #presenter: Presenter
  /** dsh's requests are frozen, so a changed one is sent anew and comes by here a second time. */
  readonly #ours = new WeakSet<ModelRequest>()
  /** By conversation: the turn in which the vision model failed. */
  readonly #failedTurns = new Recent<string>(100)

  constructor(host: Host, scope: Scope<'llm'>, sight: Sight, presenter: Presenter) {
    this.#host = host
    this.#scope = scope
    this.#sight = sight
    this.#presenter = presenter
  }

  intercept(request: ModelRequest, next: Next): AsyncIterable<Chunk> {
    try {
      if (this.#ours.has(request) || !request.messages.some(mentionsImages)) return next()
      const session = request.sessionId === undefined ? undefined : this.#scope.get('sessions')?.get(request.sessionId)
      return this.#dispatch(new RequestImages(request, session), next)
    } catch (error) {
      this.#host.warn('a request has a form that we do not know', error)
      return next()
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
      const withPixels = await this.#presenter.asPixels(images, request)
      // The user's word that a model sees does not bind dsh's adapter, which has a catalogue of its own.
      if (yield* unlessRefused(send(withPixels), ({ code }) => code === 'UNSUPPORTED_CONTENT')) return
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
    return this.#scope.llm.stream(copy)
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
    const { reasoningEffort: _effort, maxTokens: _cap, ...request } = await this.#presenter.asPixels(images, target)
    let begun = false
    const giveUp = (cause: string): void => {
      this.#failedTurns.set(images.conversation, images.turn)
      if (!request.signal?.aborted) this.#host.warn('the vision model failed, so the image is described', cause)
    }
    try {
      for await (const chunk of this.#send({ ...request, ...target })) {
        const failure = chunk.type === 'finish' ? chunk.reason.failure : undefined
        if (failure) {
          giveUp(failure.message)
          if (begun) yield retryable(failure.message)
          return begun
        }
        if (!begun) this.#presenter.logAnswered(images)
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

/** Passes a stream on, unless it opens with such a failure; false in that case. */
async function* unlessRefused(
  stream: AsyncIterable<Chunk>,
  isRefusal: (failure: { code: string }) => boolean,
): AsyncGenerator<Chunk, boolean> {
  let first = true
  for await (const chunk of stream) {
    if (first && chunk.type === 'finish' && chunk.reason.failure && isRefusal(chunk.reason.failure)) return false
    first = false
    yield chunk
  }
  return true
}
