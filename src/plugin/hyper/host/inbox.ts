import type { Message, Session } from './dsh.ts'

export type Target = 'next-turn' | 'next-step'

interface Splice {
  target: Target
  start: number
  removedCount?: number
  inserted: Message[]
  /** Removed without having been run. */
  outcome?: 'canceled'
}

const EVENT = 'agent/inbox/spliced'

/** Messages that wait. They are kept in dsh's log, where its queue panel reads and edits them. */
export class Inbox {
  readonly nextTurn: Message[] = []
  readonly nextStep: Message[] = []
  readonly #session: Session

  constructor(session: Session) {
    this.#session = session
    const ownEvents = session.events.slice(session.header.seedLength)
    for (const { type, data } of ownEvents) if (type === EVENT) this.#apply(data as Splice)
  }

  get hasPending(): boolean {
    return this.nextTurn.length + this.nextStep.length > 0
  }

  append(target: Target, message: Message): void {
    this.#record({ target, start: this.#list(target).length, inserted: [message] })
  }

  replace(id: string, message: Message): boolean {
    return this.#take(id, { inserted: [message], outcome: 'canceled' }) !== undefined
  }

  remove(id: string): boolean {
    return this.#take(id, { inserted: [], outcome: 'canceled' }) !== undefined
  }

  clear(): void {
    for (const { id } of [...this.nextStep, ...this.nextTurn]) this.remove(id)
  }

  /** Takes a message out because its turn has come. */
  claim(id: string): Message | undefined {
    return this.#take(id, { inserted: [] })
  }

  #take(id: string, change: Pick<Splice, 'inserted' | 'outcome'>): Message | undefined {
    const target = this.nextStep.some((message) => message.id === id) ? 'next-step' : 'next-turn'
    const start = this.#list(target).findIndex((message) => message.id === id)
    const message = this.#list(target)[start]
    if (message) this.#record({ target, start, removedCount: 1, ...change })
    return message
  }

  #record(splice: Splice): void {
    // In this order: dsh's listeners apply the splice to the lists as they were.
    this.#session.append(EVENT, splice)
    this.#apply(splice)
  }

  #apply({ target, start, removedCount = 0, inserted }: Splice): void {
    this.#list(target).splice(start, removedCount, ...inserted)
  }

  #list(target: Target): Message[] {
    return target === 'next-turn' ? this.nextTurn : this.nextStep
  }
}
