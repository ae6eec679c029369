import type { Client } from '../../../client/client.ts'
import type { SidecarRequest, SidecarResult, SlashResult } from '../../../shared/api/hyper-protocol.ts'
import type { ConversationEvent, Submission } from '../../../shared/api/hyper.ts'
import { hasCode, messageOf } from '../../../shared/errors.ts'
import type { Session } from './dsh.ts'

interface Listener {
  onEvent: (event: ConversationEvent) => void
  /** The stream ended; the next call opens another. */
  onBreak: (message: string) => void
}

/** One conversation's line to the service. */
export class Link {
  readonly client: Client
  readonly #target: { conversation: string; workspace?: string }
  readonly #listener: Listener
  readonly #closed = new AbortController()
  #watching: Promise<void> | undefined

  constructor(client: Client, session: Session, listener: Listener) {
    this.client = client
    this.#target = { conversation: session.id, workspace: session.header.cwd }
    this.#listener = listener
  }

  /** Resolves once no event can be missed. */
  watch(): Promise<void> {
    return (this.#watching ??= new Promise((resolve, reject) => {
      let ready = false
      const onEvent = (event: ConversationEvent): void => {
        if (event.type !== 'ready') return this.#listener.onEvent(event)
        ready = true
        resolve()
      }
      void this.client
        .call('hyper.watch', this.#target, { signal: this.#closed.signal, onEvent })
        .catch((error: unknown) => {
          this.#watching = undefined
          if (ready) this.#listener.onBreak(explain(error))
          else reject(error)
        })
    }))
  }

  async submit(method: Submission['method'], text: string, images: string[] = []): Promise<SlashResult | null> {
    await this.watch()
    return this.client.call('hyper.submit', { ...this.#target, method, text, images }, { signal: this.#closed.signal })
  }

  async call(request: SidecarRequest): Promise<SidecarResult> {
    await this.watch()
    return this.client.call('hyper.call', { ...this.#target, request }, { signal: this.#closed.signal })
  }

  close(): void {
    this.#closed.abort()
  }
}

/** What the user reads in dsh, with the cure where the service could not name one. */
export function explain(error: unknown): string {
  const message = messageOf(error)
  if (hasCode(error, 'service_down')) {
    return `${message} hyper runs through it: start the app or "dsh-companion serve", then send again.`
  }
  if (hasCode(error, 'not_found') && message.includes('/v1/hyper.')) {
    return 'dsh-companion has no hyper profile installed. Run "dsh-companion hyper install", then send again.'
  }
  return message
}
