import type { ReadingEvent } from '../../../shared/api/vision.ts'

/** Of attempts that run side by side, passes on the text of the one that spoke first. */
export class Relay<Speaker> {
  readonly #emit: (event: ReadingEvent) => void
  readonly #unheard = new Map<Speaker, string>()
  #speaker: Speaker | undefined
  #shown = ''

  constructor(emit: (event: ReadingEvent) => void) {
    this.#emit = emit
  }

  get speaker(): Speaker | undefined {
    return this.#speaker
  }

  add(from: Speaker, piece: string): void {
    const text = (this.#unheard.get(from) ?? '') + piece
    this.#speaker ??= from
    this.#unheard.set(from, from === this.#speaker ? '' : text)
    if (from === this.#speaker) this.#show(text)
  }

  withdraw(from: Speaker): void {
    if (from !== this.#speaker) return
    this.#speaker = undefined
    this.#reset()
  }

  /** Makes what was passed on equal to the answer. */
  finish(text: string): void {
    if (!text.startsWith(this.#shown)) this.#reset()
    if (text !== this.#shown) this.#show(text.slice(this.#shown.length))
  }

  #show(text: string): void {
    this.#shown += text
    this.#emit({ type: 'text', text })
  }

  #reset(): void {
    this.#shown = ''
    this.#emit({ type: 'reset' })
  }
}
