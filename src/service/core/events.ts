import type { Notice, ServiceEvent, Topic } from '../../shared/api/service.ts'

/** What the service tells its windows and the tray: changes, notices and how busy it is. */
export class Events {
  readonly #listeners = new Set<(event: ServiceEvent) => void>()
  readonly #notices = new Map<string, Notice>()
  #working = 0

  get notices(): Notice[] {
    return [...this.#notices.values()]
  }

  get working(): number {
    return this.#working
  }

  subscribe(listener: (event: ServiceEvent) => void): () => void {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  publish(event: ServiceEvent): void {
    for (const listener of this.#listeners) listener(event)
  }

  changed(topic: Topic): void {
    this.publish({ type: 'changed', topic })
  }

  /** The user hears of an id once; it stays in the status until it is cleared. */
  raiseNotice(notice: Notice): void {
    const known = this.#notices.has(notice.id)
    this.#notices.set(notice.id, notice)
    if (!known) this.publish({ type: 'notice', notice })
    this.changed('status')
  }

  clearNotice(id: string): void {
    if (this.#notices.delete(id)) this.changed('status')
  }

  /** Shows the service as working for as long as `work` runs. */
  async whileWorking<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#working++ === 0) this.changed('status')
    try {
      return await work()
    } finally {
      if (--this.#working === 0) this.changed('status')
    }
  }
}
