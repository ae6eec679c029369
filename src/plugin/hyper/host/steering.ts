import type { Message } from './dsh.ts'
import type { Inbox } from './inbox.ts'
import type { Link } from './link.ts'
import { isTextOnly, textOf } from './messages.ts'

/** Hands messages to a running turn. Each stays in dsh's queue until hyper says that it has entered. */
export class Steering {
  readonly #inbox: Inbox
  readonly #link: Link
  readonly #handed = new Map<string, { text: string; answered: boolean }>()
  #sending = Promise.resolve()

  constructor(inbox: Inbox, link: Link) {
    this.#inbox = inbox
    this.#link = link
  }

  /** What waits for the next step and is not with hyper. */
  get waiting(): Message[] {
    return this.#inbox.nextStep.filter(({ id }) => !this.#handed.has(id))
  }

  handOver(): void {
    for (const message of this.waiting.filter(isTextOnly)) {
      const steer = { text: textOf(message).trim(), answered: false }
      if (!steer.text) continue
      this.#handed.set(message.id, steer)
      this.#sending = this.#sending
        .then(() => this.#link.submit('turn.steer', steer.text))
        .then(
          (reply) => void (steer.answered = reply !== null),
          // It stays in the queue, and whatever went wrong shows when it is sent as a turn.
          () => void this.#handed.delete(message.id),
        )
    }
  }

  /** The messages that a `user` event stands for. hyper joins those that it had no step left for. */
  claim(echo: string): Message[] {
    let rest = echo
    return [...this.#handed].flatMap(([id, { text }]) => {
      if (!rest.includes(text)) return []
      rest = rest.replace(text, '')
      this.#handed.delete(id)
      return this.#inbox.claim(id) ?? []
    })
  }

  /** hyper is idle or gone, so what it accepted and never used is ours again. */
  takeBack(gone: boolean): void {
    for (const [id, { answered }] of this.#handed) if (answered || gone) this.#handed.delete(id)
  }
}
