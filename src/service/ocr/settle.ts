// Weighs the two networks' readings of one word.
import { FOREIGN } from './glyph-format.ts'
import { centreOf, type Glyph } from './glyphs.ts'
import { confidenceOf } from './piece.ts'

const LETTER_OR_DIGIT = /^[A-Za-z0-9]$/
/** PP-OCR tells these apart worse than the glyph network does, however sure it is. */
const LOOKALIKES = ['0Ooθ', '1lI|!', 'cC', 'sS', 'vV', 'wW', 'xX×*', 'zZ', 'pP', 'uU', 'kK']
/** Where the glyph network saw Chinese, these marks are the characters that they resemble. */
const HAN_TWINS: Record<string, string> = { '-': '一', '>': '入', '+': '十', '□': '口' }

/** `own` is the glyph network's reading, whose places are exact; `other` is PP-OCR's. */
export function settleWord(own: Glyph[], other: Glyph[]): Glyph[] {
  if (own[0]!.char === FOREIGN) return fillForeign(own, other)
  const plain = other.map((glyph) => ({ ...glyph, char: glyph.char.normalize('NFKC'), spaced: false }))
  if (plain.length === own.length) return own.map((glyph, index) => settleGlyph(glyph, plain[index]!))
  const mended = mend(own, plain)
  if (mended) return mended
  const lost = confidenceOf(own) < 0.75 && plain.length > 0 && plain.every(({ confidence }) => confidence > 0.9)
  return lost
    ? spread(
        own,
        plain.map((glyph) => ({ ...glyph, confidence: 0.75 })),
      )
    : own
}

/** Where the readings differ by one character: a slim one that the glyph network missed, or an unsure one too many. */
function mend(own: Glyph[], other: Glyph[]): Glyph[] | undefined {
  const [fewer, more] = own.length < other.length ? [own, other] : [other, own]
  if (more.length !== fewer.length + 1 || fewer.length < 2) return undefined
  const places = [...more.keys()].filter((at) =>
    more.toSpliced(at, 1).every(({ char }, index) => isAlike(char, fewer[index]!.char)),
  )
  const [at] = places.sort((a, b) => more[a]!.confidence - more[b]!.confidence)
  if (at === undefined) return undefined
  const extra = more[at]!
  if (more === own) {
    // PP-OCR drops punctuation by habit, so its silence says nothing there.
    const spurious = extra.confidence < 0.6 && LETTER_OR_DIGIT.test(extra.char)
    return spurious ? own.toSpliced(at, 1).map((glyph, index) => ({ ...glyph, spaced: own[index]!.spaced })) : undefined
  }
  if (at === 0 || extra.confidence < 0.9 || !/[.il]/.test(extra.char)) return undefined
  const edge = own[at - 1]!.right
  return own.toSpliced(at, 0, { ...extra, left: edge - 1, right: edge + 1 })
}

const isAlike = (a: string, b: string): boolean =>
  a === b || LOOKALIKES.some((group) => group.includes(a) && group.includes(b))

function settleGlyph(own: Glyph, other: Glyph): Glyph {
  const agreed = own.char.normalize('NFKC') === other.char
  const alike = LOOKALIKES.some((group) => group.includes(own.char) && group.includes(other.char))
  if (alike || (agreed && own.char !== other.char)) return own
  if (agreed) return { ...own, confidence: 1 - (1 - own.confidence) * (1 - other.confidence) }
  const trusted =
    LETTER_OR_DIGIT.test(other.char) && LETTER_OR_DIGIT.test(own.char) ? 0.8 : /\p{L}/u.test(other.char) ? 0.55 : 0.4
  const overruled = own.confidence < trusted && other.confidence > Math.max(0.85, own.confidence)
  return overruled ? { ...own, char: other.char, confidence: other.confidence * (1 - own.confidence / 2) } : own
}

function fillForeign(own: Glyph[], opinion: Glyph[]): Glyph[] {
  const other = opinion.map((glyph) =>
    glyph.char in HAN_TWINS && opinion.length === own.length ? { ...glyph, char: HAN_TWINS[glyph.char]! } : glyph,
  )
  const letters = other.filter(({ char }) => !/^[\p{P}]$/u.test(char))
  const read = other.length === own.length || letters.length === 0 ? other : letters
  // One unsure character by itself is an icon.
  if (own.length === 1 && confidenceOf(read) * Math.min(1, own[0]!.confidence + 0.3) < 0.7) return []
  if (read.length === own.length)
    return own.map((glyph, index) => ({ ...glyph, char: read[index]!.char, confidence: read[index]!.confidence }))
  return spread(
    own,
    read.map((glyph) => ({ ...glyph, confidence: Math.min(glyph.confidence, 0.9) })),
  )
}

/** Lays `read` evenly over the place of `own`, with the spaces of `own`. */
function spread(own: Glyph[], read: Glyph[]): Glyph[] {
  const left = own[0]!.left
  const size = (own.at(-1)!.right - left) / read.length
  return read.map((glyph, index) => {
    const before = read[index - 1]
    const spaced = before
      ? own.some((other) => other.spaced && other.left > centreOf(before) && other.left <= centreOf(glyph))
      : own[0]!.spaced
    return { ...glyph, left: left + index * size, right: left + (index + 1) * size, spaced }
  })
}
