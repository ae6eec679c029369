import { once } from 'node:events'
import { homedir } from 'node:os'
import type { SidecarEvent, SidecarRequest, SidecarResult, SlashResult } from '../../shared/api/hyper-protocol.ts'
import type { ConversationEvent, Submission } from '../../shared/api/hyper.ts'
import type { Service } from '../compose.ts'
import type { Call } from '../core/index.ts'
import { Conversation } from './conversation.ts'
import { toRequest } from './message.ts'
import { SessionIds } from './session-ids.ts'
import type { Sidecar } from './sidecar.ts'

interface Target {
  conversation: string
  workspace?: string
}

/** All sidecars of the service, one for each conversation. */
export class Supervisor {
  readonly #service: Service
  readonly #sessions: SessionIds
  readonly #conversations = new Map<string, Conversation>()
  readonly #watchers = new Map<Call<ConversationEvent>, Conversation>()
  readonly #sidecars = new Set<Sidecar>()

  constructor(service: Service) {
    this.#service = service
    this.#sessions = new SessionIds(service.core)
    service.core.onClose(() => this.stopAll('was stopped with the dsh-companion service'))
  }

  get running(): number {
    return this.#sidecars.size
  }

  async call(
    { request, ...target }: Target & { request: SidecarRequest },
    { signal, emit }: Call<SidecarEvent>,
  ): Promise<SidecarResult> {
    signal.throwIfAborted()
    const conversation = this.#conversation(target)
    const leave = conversation.listen((event) => {
      if (event.type !== 'ready' && event.type !== 'idle' && event.type !== 'lost') emit(event)
    })
    const reply = Promise.withResolvers<SidecarResult>()
    const cancelled = once(signal, 'abort').then(() => reply.reject(signal.reason))
    let held = false
    const abortOnCancel = (): void => {
      held = true
      void cancelled.then(() => {
        if (held) conversation.call({ method: 'turn.abort', params: {} }).catch(() => {}) // It is stopped if it fails to.
      })
    }
    void conversation
      .call(request, abortOnCancel)
      .then(reply.resolve, reply.reject)
      .finally(() => (held = false))
    return reply.promise.finally(leave)
  }

  async submit(submission: Submission, call: Call): Promise<SlashResult | null> {
    const aborted = this.#conversations.get(submission.conversation)?.nextAbort ?? call.signal
    const signal = AbortSignal.any([call.signal, aborted])
    const request = await toRequest(this.#service, submission, { ...call, signal })
    signal.throwIfAborted()
    return new Promise((resolve, reject) => {
      call.signal.addEventListener('abort', () => reject(call.signal.reason))
      // Once the turn has started, its end or failure reaches the watcher as an event.
      this.#conversation(submission)
        .call(request, () => resolve(null))
        .then((result) => resolve(result as SlashResult), reject)
    })
  }

  async watch(target: Target, call: Call<ConversationEvent>): Promise<null> {
    call.signal.throwIfAborted()
    const conversation = this.#conversation(target)
    const leave = conversation.listen(call.emit)
    this.#watchers.set(call, conversation)
    call.emit({ type: 'ready' })
    await once(call.signal, 'abort')
    this.#watchers.delete(call)
    leave()
    // hyper runs commands unasked, which it must not go on doing with nobody there.
    if (![...this.#watchers.values()].includes(conversation)) conversation.stop('was stopped: its conversation closed')
    throw call.signal.reason
  }

  /** `why` completes "hyper …". */
  async stopAll(why: string): Promise<void> {
    const sidecars = [...this.#sidecars]
    for (const sidecar of sidecars) sidecar.stop(why)
    await Promise.all(sidecars.map(({ gone }) => gone))
  }

  #conversation({ conversation: id, workspace = homedir() }: Target): Conversation {
    const known = this.#conversations.get(id)
    if (known) return known
    const conversation = new Conversation(id, workspace, {
      core: this.#service.core,
      sessions: this.#sessions,
      onStart: (sidecar) => this.#track(sidecar),
      onUnused: () => this.#conversations.get(id) === conversation && this.#conversations.delete(id),
    })
    this.#conversations.set(id, conversation)
    return conversation
  }

  #track(sidecar: Sidecar): void {
    const { events } = this.#service.core
    this.#sidecars.add(sidecar)
    events.changed('hyper')
    void sidecar.gone.then(() => {
      this.#sidecars.delete(sidecar)
      events.changed('hyper')
    })
  }
}
