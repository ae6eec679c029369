import { ProviderFailure } from './failure.ts'
import type { Ending } from './drivers/types.ts'

const BOX_MARKS = ['<|begin_of_box|>', '<|end_of_box|>']
const OPENING_TAGS = ['<think>', '<answer>']

const LONGEST_PHRASE = 400
const LOOP = { repeats: 20, length: 300 }
/** A stream that has repeated itself for this long is stopped, since every further token is paid for. */
const RUNAWAY_LENGTH = 4000

/** The text of one reply as it arrives: passes on what a person should see, and judges the whole. */
export class ReplyText {
  readonly #onText: (text: string) => void
  readonly #key: string | undefined
  readonly #withoutKey: (text: string) => string
  #raw = ''
  #held = ''
  #stage: 'opening' | 'thinking' | 'answer' = 'opening'
  #nextLoopCheck = RUNAWAY_LENGTH

  constructor(key: string | undefined, withoutKey: (text: string) => string, onText: (text: string) => void) {
    this.#withoutKey = withoutKey
    this.#key = key
    this.#onText = onText
  }

  add(piece: string): void {
    this.#raw += piece
    this.#held += piece
    if (this.#raw.length >= this.#nextLoopCheck) {
      this.#nextLoopCheck = this.#raw.length + RUNAWAY_LENGTH
      if (repeatedTail(this.#raw).length >= RUNAWAY_LENGTH) throw looping()
    }
    if (this.#stage === 'opening' || (this.#stage === 'thinking' && piece.includes('>'))) this.#open()
    if (this.#stage === 'answer') this.#passOn()
  }

  /** The whole answer. It may differ from what was passed on, when a late tag shows that to have been reasoning. */
  finish({ toolCalls = [], cutOff = false, reasoned = false }: Ending): string {
    const text = this.#withoutKey(toAnswer(this.#raw))
    if (text === '' && toolCalls.length === 0) {
      const thought = reasoned || this.#raw.includes('think>')
      throw new ProviderFailure('empty', thought ? 'The reply held reasoning and no answer.' : 'The reply was empty.')
    }
    // A table's empty rows repeat too, but they have no letters and the model stops by itself.
    const tail = repeatedTail(text)
    if (tail !== '' && (cutOff || (tail.length > text.length / 2 && /\p{L}/u.test(tail)))) throw looping()
    return text
  }

  /** Waits out a leading block of reasoning. */
  #open(): void {
    const start = this.#held.replace(/^\s*(<think>[^]*?<\/think>)?\s*(<answer>)?\s*/, '')
    if (start.startsWith('<think>')) this.#stage = 'thinking'
    else if (OPENING_TAGS.some((tag) => tag.startsWith(start))) this.#stage = 'opening'
    else [this.#stage, this.#held] = ['answer', start]
  }

  /** Holds back what may be the start of a mark or of the key: in pieces, neither could be taken out later. */
  #passOn(): void {
    const text = this.#withoutKey(withoutBoxMarks(this.#held))
    const watched = [...BOX_MARKS, '</answer>\n', ...(this.#key ? [this.#key] : [])]
    let end = Math.max(0, text.length - Math.max(...watched.map(({ length }) => length)))
    while (end < text.length && !watched.some((word) => word.startsWith(text.slice(end)))) end++
    end = text.slice(0, end).trimEnd().length
    this.#held = text.slice(end)
    if (end > 0) this.#onText(text.slice(0, end))
  }
}

/** Tags count only where a model puts them, since the text in a picture may hold the same ones. */
function toAnswer(raw: string): string {
  let text = withoutBoxMarks(raw).trim()
  const close = text.indexOf('</think>')
  if (text.startsWith('<think>')) text = close < 0 ? '' : text.slice(close + '</think>'.length)
  else if (
    close >= 0 &&
    !/<think>|```/.test(text.slice(0, close)) &&
    /^(\s*$|\r?\n|<answer>)/.test(text.slice(close + '</think>'.length))
  ) {
    text = text.slice(close + '</think>'.length)
  }
  text = text.trim()
  return text.startsWith('<answer>') ? text.replaceAll(/^<answer>|<\/answer>$/g, '').trim() : text
}

function withoutBoxMarks(text: string): string {
  return BOX_MARKS.reduce((rest, mark) => rest.replaceAll(mark, ''), text)
}

/** The end of the text, as far as it is one phrase over and over; empty when it is not. */
function repeatedTail(text: string): string {
  for (let period = 1; period <= LONGEST_PHRASE; period++) {
    let start = text.length - period
    while (start > 0 && text[start - 1] === text[start - 1 + period]) start--
    if (start >= 0 && text.length - start >= Math.max(LOOP.length, LOOP.repeats * period)) return text.slice(start)
  }
  return ''
}

function looping(): ProviderFailure {
  return new ProviderFailure('empty', 'The reply repeated one phrase over and over.')
}
