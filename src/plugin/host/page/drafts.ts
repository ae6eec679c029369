import type { PageCalls } from '../../../shared/plugin-page.ts'
import type { Context, Message, ModelName } from '../dsh.ts'
import type { Host } from '../host.ts'
import { imagesIn } from '../images/blocks.ts'
import type { Sight } from '../images/sight.ts'
import { imageId } from '../images/transfer.ts'

interface Work {
  cancel: AbortController
  image?: string
  sent?: true
}

/** Starts on an image while its message is still being typed. The service decides whether a provider is called. */
export class Drafts {
  readonly #host: Host
  readonly #ctx: Context
  readonly #sight: Sight
  readonly #working = new Map<string, Work>()

  constructor(host: Host, ctx: Context, sight: Sight) {
    this.#host = host
    this.#ctx = ctx
    this.#sight = sight
  }

  /** Returns at once: a page has few connections, and Send needs one. */
  add(draft: PageCalls['addDraft']['input']): void {
    const work: Work = { cancel: new AbortController() }
    this.#working.set(draft.id, work)
    this.#anticipate(draft, work)
      .catch(() => {}) // Send does the same work again, and reports what goes wrong.
      .finally(() => this.#working.delete(draft.id))
  }

  /** Send empties the draft too, and its reading must go on until the turn joins it. */
  remove(id: string): void {
    const work = this.#working.get(id)
    if (!work?.sent) work?.cancel.abort()
  }

  noteSent({ content }: Message): void {
    if (this.#working.size === 0) return
    const sent = imagesIn(content).map(imageId)
    for (const work of this.#working.values()) {
      if (work.image && sent.includes(work.image)) work.sent = true
    }
  }

  cancelAll(): void {
    for (const { cancel } of this.#working.values()) cancel.abort()
  }

  async #anticipate({ data, name, conversation }: PageCalls['addDraft']['input'], work: Work): Promise<void> {
    const { client } = this.#host
    const { signal } = work.cancel
    if (!(await this.#wouldBeRead(conversation))) return
    work.image = (await client.putImage(Buffer.from(data, 'base64'), name || 'Pasted image', signal)).id
    await client.call('vision.anticipate', { image: work.image }, { signal })
  }

  async #wouldBeRead(sessionId: string | undefined): Promise<boolean> {
    const { served, mode, visionModel } = this.#host.settings
    if (!served) return false
    const chosen = await this.#chosenModel(sessionId).catch(() => undefined)
    // hyper runs its own turns, which no mode touches.
    if (chosen?.provider === 'hyper') return (await this.#host.client.call('settings.get', {})).hyper.textOnly
    if (!(mode === 'describe' || (mode === 'route' && !visionModel))) return false
    return !chosen || !(await this.#sight.getsPixels(chosen))
  }

  /** Only dsh's web API knows a choice that no request has used yet. */
  async #chosenModel(sessionId: string | undefined): Promise<ModelName | undefined> {
    const reply = await this.#ctx.get('apiProxy')?.sessions.models({ rpcId: 'dsh-companion', payload: { sessionId } })
    return reply?.result.value?.current
  }
}
