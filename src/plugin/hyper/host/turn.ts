import type { SidecarEvent } from '../../../shared/api/hyper-protocol.ts'
import type { CancelCause, Message, Session, TurnEnd } from './dsh.ts'
import { Step } from './step.ts'

type Output = Exclude<SidecarEvent, { type: 'user' | 'stop' }>

/** One turn in dsh's log. Whatever hyper sends, in whatever order, the steps come out well nested. */
export class Turn {
  /** hyper has begun it. Until then a failure comes as the reply to our message. */
  begun = false
  /** hyper has produced something, so a `user` event is no longer the echo of the opening message. */
  underWay = false
  readonly #session: Session
  readonly #number: number
  readonly #cancelled = new AbortController()
  #cause: CancelCause | undefined
  #step: Step | undefined
  #stepCount = 0
  #hintDue = false

  constructor(session: Session) {
    const last = session.events.findLast(({ type }) => type === 'turn/start')?.data as { turn: number } | undefined
    this.#session = session
    this.#number = (last?.turn ?? 0) + 1
    session.append('turn/start', { turn: this.#number })
  }

  get signal(): AbortSignal {
    return this.#cancelled.signal
  }

  cancel(cause: CancelCause): void {
    this.#cause ??= cause
    this.#cancelled.abort()
  }

  addMessage(message: Message): void {
    // A new step would cut off the tools that still run.
    if (!this.#step?.awaitsTools) this.#unansweredStep()
    this.#session.append('user/message', message, { surfaceOp: 'append' })
  }

  addOutput(event: Output): void {
    // The opening reset is followed by a status line, sent as if it were reasoning.
    const isHint = this.#hintDue && event.type === 'delta' && event.channel === 'reasoning' && !event.reset
    this.#hintDue = !this.underWay && event.type === 'delta' && event.reset
    this.underWay = true
    if (event.type === 'assistant') this.#unansweredStep().answer(event)
    else if (event.type === 'tool') (this.#step ?? this.#unansweredStep()).toolResult(event)
    else if (!isHint && !this.#step?.awaitsTools) this.#unansweredStep().stream(event)
  }

  /** Ends the turn for the reason in hyper's `stop`, which for a failure is the error's own text. */
  stop(reason: string): TurnEnd {
    if (reason === 'stop' || reason === '') return this.#end({ kind: 'completed' })
    if (reason === 'aborted') return this.#end({ kind: 'aborted', reason: this.#cause ?? { kind: 'user' } })
    if (/^(length|max[_-]tokens)$/.test(reason)) return this.#end({ kind: 'max-tokens' })
    return this.#end({ kind: 'error', error: { message: reason, code: 'HYPER_STOPPED' } })
  }

  /** Ends a turn that hyper did not. One that was cancelled first stays cancelled. */
  fail(message: string): TurnEnd {
    if (this.#cause) return this.stop('aborted')
    return this.#end({ kind: 'error', error: { message, code: 'HYPER_UNAVAILABLE' } })
  }

  #end(reason: TurnEnd): TurnEnd {
    this.#step?.close()
    this.#session.append('turn/end', { turn: this.#number, reason })
    return reason
  }

  #unansweredStep(): Step {
    if (this.#step && !this.#step.answered) return this.#step
    this.#step?.close()
    return (this.#step = new Step(this.#session, this.#number, ++this.#stepCount))
  }
}
