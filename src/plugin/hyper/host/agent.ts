import type { Client } from '../../../client/client.ts'
import type { ConversationEvent } from '../../../shared/api/hyper.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { CancelCause, Context, Message, Session, TurnEnd } from './dsh.ts'
import { Inbox, type Target } from './inbox.ts'
import { explain, Link } from './link.ts'
import { imagesOf, isTextOnly, recapOf, textOf, userMessage } from './messages.ts'
import { MODEL } from './model.ts'
import { runTypedCommand } from './slash.ts'
import { Steering } from './steering.ts'
import { Turn } from './turn.ts'

/** What dsh takes for an agent. It decides nothing: messages go to hyper, and hyper's events into the log. */
export class HyperAgent {
  readonly id: string
  readonly options = MODEL
  readonly session: Session
  readonly ctx: Context
  readonly inbox: Inbox
  readonly link: Link
  /** `running` from a turn's start until hyper has nothing left, which may be several turns later. */
  status: 'idle' | 'running' = 'idle'
  readonly #steering: Steering
  #turn: Turn | undefined
  /** As in dsh's own loop, the queue rests after a cancel or a failure, until the next message. */
  #paused = false
  #disposed = false
  #idle = Promise.withResolvers<void>()

  constructor(ctx: Context, client: Client, session: Session) {
    this.id = session.id
    this.session = session
    this.ctx = ctx.extend({ agent: this })
    this.inbox = new Inbox(session)
    this.link = new Link(client, session, {
      onEvent: (event) => this.#guarded(() => this.#hear(event)),
      onBreak: (message) => this.#guarded(() => this.#lose(message)),
    })
    this.#steering = new Steering(this.inbox, this.link)
    this.#idle.resolve()
  }

  followup(message: Message): void {
    this.send(message, 'next-turn', true)
  }

  steer(message: Message): void {
    this.send(message, 'next-step', true)
  }

  inject(message: Message): void {
    this.send(message, 'next-step', false)
  }

  send(message: Message, target: Target, wakeup: boolean): void {
    const textOnly = isTextOnly(message)
    if (textOnly && message.source.kind === 'user' && runTypedCommand(this, textOf(message))) return
    // hyper steers with text alone. An image gets a turn of its own or, if it is to start none, goes with the next.
    const steers = target === 'next-step' && (!wakeup || (textOnly && this.#turn?.signal.aborted === false))
    this.inbox.append(steers ? 'next-step' : 'next-turn', message)
    if (!wakeup) return
    this.#paused = false
    if (steers && this.#turn?.begun) this.#steering.handOver()
    if (this.status === 'idle') this.#advance('turn.start')
  }

  cancel(cause: CancelCause, { keepInbox = false } = {}): void {
    if (!keepInbox) this.inbox.clear()
    if (this.status === 'idle') return
    this.#paused = true
    this.#turn?.cancel(cause)
    this.#abort()
  }

  /** dsh draws nothing of a conversation before its first turn, not even a command's reply. An empty turn will do. */
  reveal(): void {
    if (this.session.events.some(({ type }) => type === 'turn/start')) return
    this.#openTurn()
    this.#endTurn((turn) => turn.stop('stop'))
    this.#setStatus('idle')
  }

  whenIdle(): Promise<void> {
    return this.#idle.promise
  }

  /** dsh's maintenance edits the model's history, which here is hyper's. */
  runMaintenance(): never {
    throw new Error('hyper keeps its own history; use /compact.')
  }

  dispose(): void {
    this.#disposed = true
    this.#turn?.cancel({ kind: 'disposed' })
    this.link.close()
    this.#guarded(() => this.#lose('dsh closed the conversation.'))
  }

  /** Starts the next turn, or comes to rest. */
  #advance(method: 'turn.start' | 'turn.queue'): void {
    const waiting = [...this.#steering.waiting, ...this.inbox.nextTurn.slice(0, 1)]
    const due =
      this.inbox.nextTurn.length > 0 || waiting.some((message) => message.source.kind === 'user' && isTextOnly(message))
    if (!due || this.#paused || this.#disposed) return this.#setStatus('idle')
    const recap = recapOf(this.session)
    const turn = this.#openTurn()
    for (const { id } of waiting) this.inbox.claim(id)
    for (const message of waiting) turn.addMessage(message)
    this.#submit(turn, method, waiting, recap).catch((error: unknown) => {
      if (this.#turn === turn) this.#guarded(() => this.#lose(explain(error)))
    })
  }

  async #submit(turn: Turn, method: 'turn.start' | 'turn.queue', messages: Message[], recap: string): Promise<void> {
    const { signal } = turn
    const images = await Promise.all(
      messages.flatMap(imagesOf).map(async (image) => {
        const { data } = await this.ctx.get('attachments')!.readImage(image, signal)
        return (await this.link.client.putImage(data, image.name ?? 'pasted image', signal)).id
      }),
    )
    await this.link.watch()
    signal.throwIfAborted()
    const reply = await this.link.submit(method, [recap, ...messages.map(textOf)].filter(Boolean).join('\n\n'), images)
    if (reply && !reply.queued && !reply.steered) throw new Error('hyper answered without running a turn.')
    // A cancel may have reached hyper before the message did.
    if (signal.aborted && this.#turn === turn) this.#abort()
  }

  #abort(): void {
    // If this fails the stream has broken too, which ends the turn.
    this.link.call({ method: 'turn.abort', params: {} }).catch(() => {})
  }

  #hear(event: ConversationEvent): void {
    if (event.type === 'ready' || this.#disposed) return
    if (event.type === 'idle' || event.type === 'lost') {
      if (this.#turn && !this.#turn.begun) return // Old news: our message is still on its way.
      if (event.type === 'lost') return this.#lose(`${event.message} Send again to start it anew.`)
      this.#steering.takeBack(false)
      if (!this.#turn) this.#advance('turn.queue')
    } else if (event.type === 'stop') {
      if (this.#turn?.begun) this.#endTurn((turn) => turn.stop(event.reason))
    } else {
      // With no turn open it is one of hyper's own: a late steer, `/retry`, or a call from outside dsh.
      const opens = !this.#turn
      const turn = this.#turn ?? this.#openTurn()
      if (event.type === 'user') this.#hearUser(turn, event.text, opens)
      else turn.addOutput(event)
      if (turn.begun) return
      turn.begun = true
      this.#steering.handOver()
    }
  }

  #hearUser(turn: Turn, text: string, opens: boolean): void {
    if (!opens && !turn.underWay) return // The opening message, which hyper may echo twice.
    const steered = this.#steering.claim(text)
    for (const message of steered.length > 0 ? steered : [userMessage(text)]) turn.addMessage(message)
  }

  #lose(message: string): void {
    this.#endTurn((turn) => turn.fail(message))
    this.#steering.takeBack(true)
    if (this.status === 'running') this.#advance('turn.queue')
  }

  #openTurn(): Turn {
    this.#setStatus('running')
    return (this.#turn = new Turn(this.session))
  }

  #endTurn(end: (turn: Turn) => TurnEnd): void {
    const turn = this.#turn
    this.#turn = undefined
    if (turn && end(turn).kind === 'error') this.#paused = true
  }

  #setStatus(status: 'idle' | 'running'): void {
    if (status === this.status) return
    this.status = status
    if (status === 'idle') this.#idle.resolve()
    else this.#idle = Promise.withResolvers()
    this.#guarded(() => this.ctx.emit('agent/status', { agent: this, status }))
  }

  /** An error that escapes a callback would end dsh. */
  #guarded(work: () => void): void {
    try {
      work()
    } catch (error) {
      this.ctx.logger.warn(`hyper: ${messageOf(error)}`)
    }
  }
}
