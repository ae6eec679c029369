import type { SidecarEvent, SidecarMethod, SidecarRequest, SidecarResult } from '../../shared/api/hyper-protocol.ts'
import type { ConversationEvent } from '../../shared/api/hyper.ts'
import { hasCode, messageOf, type CompanionError } from '../../shared/errors.ts'
import type { Core } from '../core/index.ts'
import type { SessionIds } from './session-ids.ts'
import { Sidecar } from './sidecar.ts'

/** Opening a session stores it, which these have no need of. */
const SESSIONLESS = new Set<SidecarMethod>(['session.list', 'session.delete', 'channel.list', 'turn.abort'])

/** When hyper is idle these may start a turn, and then get their reply only at its end. */
const MAY_START_TURN = new Set<SidecarMethod>(['turn.start', 'turn.queue', 'turn.steer', 'slash', 'channel.inbound'])

export interface ConversationParts {
  core: Core
  sessions: SessionIds
  onStart: (sidecar: Sidecar) => void
  /** Nothing runs and nobody listens any more. */
  onUnused: () => void
}

/** Keeps a sidecar for one conversation while there is work, and tells where each turn begins and ends. */
export class Conversation {
  readonly #id: string
  readonly #workspace: string
  readonly #parts: ConversationParts
  readonly #listeners = new Set<(event: ConversationEvent) => void>()
  #sidecar: Sidecar | undefined
  #opened: Promise<void> | undefined
  /** The running turn: `held` while the call that started it waits, `calm` ends the wait for an abort. */
  #turn: { held: boolean; calm?: () => void } | undefined
  #onTurnStart = new Set<() => void>()
  #nextAbort = new AbortController()
  #turnCount = 0
  #calls = 0
  #rest: NodeJS.Timeout | undefined

  constructor(id: string, workspace: string, parts: ConversationParts) {
    this.#id = id
    this.#workspace = workspace
    this.#parts = parts
  }

  /** Lets `turn.abort` reach a message whose images are still being read. */
  get nextAbort(): AbortSignal {
    return this.#nextAbort.signal
  }

  listen(listener: (event: ConversationEvent) => void): () => void {
    this.#listeners.add(listener)
    return () => {
      this.#listeners.delete(listener)
      this.#settle()
    }
  }

  /** `onTurn` is called if the request starts a turn; the reply then comes at the end of it. */
  async call(request: SidecarRequest, onTurn?: () => void): Promise<SidecarResult> {
    if (request.method === 'turn.abort') {
      this.#nextAbort.abort()
      this.#nextAbort = new AbortController()
      if (!this.#sidecar) return { ok: true }
    }
    this.#calls++
    try {
      const sidecar = (this.#sidecar ??= this.#start())
      // A call that needs no session still waits its turn, or an abort could overtake its message.
      await (SESSIONLESS.has(request.method) ? this.#opened : (this.#opened ??= this.#open(sidecar)))
      if (request.method === 'turn.abort' && this.#turn) {
        this.#turn.calm ??= sidecar.expect('cancel its turn', this.#settings.answerSeconds)
      }
      return await this.#ask(sidecar, request, onTurn)
    } finally {
      this.#calls--
      this.#settle()
    }
  }

  stop(why: string): void {
    this.#sidecar?.stop(why)
  }

  get #settings(): { answerSeconds: number; idleSeconds: number } {
    return this.#parts.core.settings.current.hyper
  }

  #start(): Sidecar {
    const sidecar = new Sidecar({
      settings: this.#parts.core.settings.current,
      workspace: this.#workspace,
      session: this.#parts.sessions.of(this.#id),
      onEvent: (event) => this.#hear(sidecar, event),
      onEnd: (error) => this.#lose(error),
    })
    this.#parts.onStart(sidecar)
    return sidecar
  }

  async #open(sidecar: Sidecar): Promise<void> {
    const session = this.#parts.sessions.of(this.#id)
    const mode = session === this.#id ? 'agent' : undefined
    try {
      await this.#ask(sidecar, { method: 'session.open', params: { session, workspace: this.#workspace, mode } })
      // Its default differs between versions, and `interrupt` would let a new message kill a turn.
      await this.#ask(sidecar, { method: 'slash', params: { text: '/busy queue' } })
    } catch (error) {
      sidecar.stop(`could not open its session (${messageOf(error)})`)
      throw error
    }
  }

  async #ask(sidecar: Sidecar, request: SidecarRequest, onTurn?: () => void): Promise<SidecarResult> {
    const answered = sidecar.expect(`answer ${request.method}`, this.#settings.answerSeconds)
    let ownTurn: { held: boolean } | undefined
    const started = (): void => {
      answered()
      ownTurn = this.#turn
      if (ownTurn) ownTurn.held = true
      onTurn?.()
    }
    if (MAY_START_TURN.has(request.method)) this.#onTurnStart.add(started)
    let reason = 'stop'
    try {
      const result = await sidecar.request(request)
      const { session, aborted } = (result ?? {}) as { session?: unknown; aborted?: boolean }
      if (typeof session === 'string' && session) this.#parts.sessions.follow(this.#id, session)
      // Only a held call says `aborted`; any other reply merely crossed the start of someone else's turn.
      if (aborted === undefined && ownTurn) ownTurn.held = false
      if (aborted) reason = 'aborted'
      return result
    } catch (error) {
      reason = messageOf(error)
      if (ownTurn && (hasCode(error, 'invalid_request') || reason.endsWith('turn in progress'))) ownTurn.held = false
      throw error
    } finally {
      answered()
      this.#onTurnStart.delete(started)
      if (ownTurn?.held) {
        // The reply ends its turn, even if no `stop` came.
        if (this.#turn === ownTurn) this.#hear(sidecar, { type: 'stop', reason })
        void this.#confirmIdle(sidecar)
      }
    }
  }

  #hear(sidecar: Sidecar, event: SidecarEvent): void {
    if (event.type === 'user' && !this.#turn) {
      this.#turn = { held: false }
      this.#turnCount++
      // hyper serves calls in order, so the turn is that of the oldest one without an answer.
      const [started] = this.#onTurnStart
      if (started) this.#onTurnStart.delete(started)
      started?.()
    }
    const turn = this.#turn
    if (!turn) return
    this.#tell(event)
    if (event.type !== 'stop') return
    turn.calm?.()
    this.#turn = undefined
    if (!turn.held) void this.#confirmIdle(sidecar)
  }

  /** hyper starts what it had queued right after a turn; one round trip shows whether it did. */
  async #confirmIdle(sidecar: Sidecar): Promise<void> {
    const turnsBefore = this.#turnCount
    await this.#ask(sidecar, { method: 'channel.list', params: {} }).catch(() => {}) // Any answer will do.
    if (this.#sidecar === sidecar && !this.#turn && this.#turnCount === turnsBefore) this.#tell({ type: 'idle' })
    this.#settle()
  }

  #lose({ message }: CompanionError): void {
    this.#parts.core.log.info({ conversation: this.#id }, message)
    this.#turn?.calm?.()
    this.#sidecar = this.#opened = this.#turn = undefined
    this.#onTurnStart = new Set()
    this.#tell({ type: 'lost', message })
    this.#settle()
  }

  #tell(event: ConversationEvent): void {
    for (const listener of this.#listeners) listener(event)
  }

  #settle(): void {
    clearTimeout(this.#rest)
    if (this.#calls > 0 || this.#turn) return
    if (this.#sidecar) {
      this.#rest = setTimeout(() => {
        if (this.#calls === 0 && !this.#turn) this.stop('was stopped, having nothing to do')
      }, this.#settings.idleSeconds * 1000).unref()
    } else if (this.#listeners.size === 0) this.#parts.onUnused()
  }
}
