// Tells apart characters that share a shape: by where their ink lies, or else by their neighbours.
import { centreOf, type Glyph } from './glyphs.ts'
import { INKED, median } from './raster.ts'
import type { InkLine } from './strip.ts'

/** These differ from a small letter in size alone. */
const SIZED = /[COSUVWXZ0]/
const SOLID = 110
/** The network's word stands from this confidence on. */
const CERTAIN = 0.98

/** An unsure character is replaced where the text before and after it match. */
const HABITS: { chars: string; before: RegExp; after: RegExp; becomes: string }[] = [
  { chars: 'lI', before: /(^|[^A-Za-z])(\d+[.:-]?|v)$/, after: /^([.:-]?\d)/, becomes: '1' },
  { chars: 'lIi', before: /\d\.\d+$/, after: /^(?![A-Za-z])/, becomes: '1' },
  { chars: 'O', before: /(^|[^A-Za-z])v?\d+[.:-]?$/, after: /^([.:-]?\d)/, becomes: '0' },
  { chars: 'l', before: /([A-Z]{2}|[a-z]A)$/, after: /^(?![a-z])/, becomes: 'I' },
  { chars: 'l', before: /(^| )$/, after: /^(ll?[a-z]|[fnt] |['’](m|ll|ve|d) )/, becomes: 'I' },
  { chars: 'K', before: /[a-z]{2}$/, after: /^(?![A-Za-z])/, becomes: 'k' },
]

export function settleLookalikes(glyphs: Glyph[], line: InkLine): Glyph[] {
  const heightOf = (pattern: RegExp): number =>
    median(glyphs.filter(({ char }) => pattern.test(char)).map((glyph) => inkOf(glyph, line).above))
  const [small, tall] = glyphs.some(({ char, confidence }) => confidence < CERTAIN && SIZED.test(char))
    ? [heightOf(/[aemnr]/), heightOf(/[ABDEFHLMNPRTbdhk\d]/)]
    : [0, 0]
  // Capitals are at least this much taller than small letters.
  const lowest = small > 0 ? Math.max(small * 1.1, (small + tall) / 2) : tall * 0.82
  const textOf = (from: number, to: number): string =>
    glyphs
      .slice(Math.max(0, from), to)
      .map(({ char, spaced }) => (spaced ? ` ${char}` : char))
      .join('')

  const chinese = glyphs.some(({ char }) => /\p{Script=Han}/u.test(char))

  return glyphs.map((glyph, at) => {
    const { char, confidence, spaced } = glyph
    if (confidence >= CERTAIN) return glyph
    if (SIZED.test(char) && inkOf(glyph, line).above < lowest)
      return { ...glyph, char: char === '0' ? 'o' : char.toLowerCase() }
    if (chinese && confidence < 0.8 && isRaisedDot(glyph, line)) return { ...glyph, char: '·' }
    if (',，'.includes(char) && confidence < 0.9 && isDot(glyph, line)) return { ...glyph, char: '.' }
    const [before, after] = [textOf(at - 8, at) + (spaced ? ' ' : ''), textOf(at + 1, at + 6)]
    // A bar reaches below the baseline.
    if (char === '|' && confidence < 0.8 && inkOf(glyph, line).below < line.ascent * 0.05)
      return { ...glyph, char: /[A-Za-z|]$/.test(before) ? 'l' : 'I' }
    const habit = HABITS.find((some) => some.chars.includes(char) && some.before.test(before) && some.after.test(after))
    return habit ? { ...glyph, char: habit.becomes } : glyph
  })
}

function isDot(glyph: Glyph, line: InkLine): boolean {
  const { above, below } = inkOf(glyph, line)
  return above + below < line.ascent * 0.2
}

/** JetBrains Mono draws `|=` as one sign, of which the network sees the second half. */
export function withLigatureBars(glyphs: Glyph[], line: InkLine): Glyph[] {
  return glyphs.flatMap((glyph, at) => {
    if (glyph.char !== '=' || !glyph.spaced || at === 0) return [glyph]
    for (let left = Math.floor(centreOf(glyph)); left > glyphs[at - 1]!.right + 1; left--) {
      const { above, below } = inkOf({ ...glyph, left, right: left + 1 }, line)
      // The bars of `=` end here.
      if (above < line.ascent * 0.3) break
      if (above + below < line.ascent * 0.9) continue
      const [centre, cell] = [left + 0.5, line.ascent * 0.75]
      return ['|', '='].map((char, order) => ({
        ...glyph,
        char,
        left: centre + (order - 0.5) * cell,
        right: centre + (order + 0.5) * cell,
        spaced: order === 0,
      }))
    }
    return [glyph]
  })
}

/** A Chinese ellipsis stands at half height, where the network takes its dots for all kinds of marks. */
function isRaisedDot(glyph: Glyph, line: InkLine): boolean {
  if (!/[:;,，。、“”~'"]/.test(glyph.char)) return false
  const { above, below } = inkOf(glyph, line)
  return above < line.ascent * 0.7 && below < -line.ascent * 0.2
}

/** How far a glyph's ink reaches from the baseline. */
function inkOf({ left, right }: Glyph, { ink, box, baseline }: InkLine): { above: number; below: number } {
  const inset = (right - left) * 0.05
  const [from, to] = [
    Math.max(0, Math.floor(left + inset) - box.x),
    Math.min(ink.width, Math.ceil(right - inset) - box.x),
  ]
  const rows = Array.from({ length: ink.height }, (_, y) =>
    Math.max(0, ...ink.data.subarray(y * ink.width + from, y * ink.width + to)),
  )
  if (Math.max(...rows) < INKED) return { above: 0, below: 0 }
  const least = Math.min(SOLID, Math.max(...rows) * 0.4)
  return {
    above: baseline - rows.findIndex((most) => most >= least),
    below: rows.findLastIndex((most) => most >= least) + 1 - baseline,
  }
}
