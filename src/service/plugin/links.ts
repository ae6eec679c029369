import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { StoredImage } from '../../shared/api/images.ts'
import type { LinkEvent, OpenConversation, PluginAnswer, PluginReport, PluginRequest } from '../../shared/api/plugin.ts'
import { CompanionError } from '../../shared/errors.ts'
import type { Call, Core } from '../core/index.ts'
import type { PublishedSettings } from './published-settings.ts'

interface Link {
  report: PluginReport
  call: Call<LinkEvent>
}

/** A dsh that is suspended must not hold up the list of all the others. */
const LIST_TIMEOUT_MS = 5000
const SEND_TIMEOUT_MS = 60_000

/** The running copies of dsh that have the plugin loaded. A link lasts as long as its stream. */
export class PluginLinks {
  readonly #core: Core
  readonly #settings: PublishedSettings
  readonly #links = new Map<string, Link>()
  readonly #listeners = new Set<() => void>()
  readonly #unanswered = new Map<string, (answer: PluginAnswer) => void>()

  constructor(core: Core, settings: PublishedSettings) {
    this.#core = core
    this.#settings = settings
  }

  get reports(): PluginReport[] {
    return [...this.#links.values()].map(({ report }) => report)
  }

  /** Called when a dsh links, reports anew or leaves. Returns the undo. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  async hold(id: string, report: PluginReport, call: Call<LinkEvent>): Promise<void> {
    const link = { report, call }
    const unfollow = this.#settings.follow((settings) => call.emit({ type: 'settings', settings }))
    this.#links.set(id, link)
    this.#changed()
    await once(call.signal, 'abort')
    unfollow()
    if (this.#links.get(id) === link) this.#links.delete(id)
    this.#changed()
  }

  update(id: string, report: PluginReport): void {
    this.#linkOf(id).report = report
    this.#changed()
  }

  answer(answer: PluginAnswer): void {
    this.#unanswered.get(answer.request)?.(answer)
  }

  async conversations(signal: AbortSignal): Promise<OpenConversation[]> {
    const lists = await Promise.allSettled(
      [...this.#links].map(async ([link, { report }]) => {
        const { conversations = [] } = await this.#ask(link, { kind: 'conversations' }, LIST_TIMEOUT_MS, signal)
        return conversations.map((conversation) => ({ ...conversation, link, profile: report.profile }))
      }),
    )
    return lists
      .flatMap((list) => (list.status === 'fulfilled' ? list.value : []))
      .sort((a, b) => b.updatedAt - a.updatedAt)
  }

  async addImage(link: string, conversation: string, image: StoredImage, signal: AbortSignal): Promise<void> {
    await this.#ask(link, { kind: 'addImage', conversation, image }, SEND_TIMEOUT_MS, signal)
  }

  async #ask(linkId: string, request: PluginRequest, timeoutMs: number, signal: AbortSignal): Promise<PluginAnswer> {
    const { call } = this.#linkOf(linkId)
    const id = randomUUID()
    const { promise, resolve, reject } = Promise.withResolvers<PluginAnswer>()
    const timer = setTimeout(() => reject(new CompanionError('timeout', 'dsh did not answer.')), timeoutMs)
    const left = AbortSignal.any([signal, call.signal])
    const giveUp = (): void => reject(signal.aborted ? signal.reason : dshGone())
    left.addEventListener('abort', giveUp)
    this.#unanswered.set(id, resolve)
    try {
      call.emit({ type: 'request', id, request })
      const answer = await promise
      if (answer.error !== undefined) throw new CompanionError('conflict', answer.error)
      return answer
    } finally {
      clearTimeout(timer)
      left.removeEventListener('abort', giveUp)
      this.#unanswered.delete(id)
    }
  }

  #linkOf(id: string): Link {
    const link = this.#links.get(id)
    if (!link) throw dshGone()
    return link
  }

  #changed(): void {
    for (const listener of this.#listeners) listener()
    this.#core.events.changed('dsh')
  }
}

function dshGone(): CompanionError {
  return new CompanionError('not_found', 'That dsh is no longer running.')
}
