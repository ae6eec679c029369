// Punctuation in Chinese text. A full-width mark looks like its narrow twin with a space, but takes up more room.
import { FULL_WIDTH } from './glyph-format.ts'
import type { Glyph, GlyphLine } from './glyphs.ts'
import { splitGlyphs, textOf } from './piece.ts'
import { median } from './raster.ts'

const isHan = (glyph?: Glyph): boolean => glyph !== undefined && /\p{Script=Han}/u.test(glyph.char)
const widened = (glyph: Glyph): Glyph => ({ ...glyph, char: String.fromCharCode(glyph.char.charCodeAt(0) + 0xfee0) })

/** Marks that come out as a row of pieces: what the pieces may be, and what tells the row from plain dots or hyphens. */
const LONG_MARKS = [
  { char: '…', piece: /[.·…]/, telling: /[·…]/ },
  { char: '—', piece: /[-－─—]/, telling: /[－─—]/ },
]

export function settlePunctuation({ glyphs, fixedPitch }: GlyphLine): Glyph[] {
  const em = median(glyphs.filter(isHan).map(({ left, right }) => right - left))
  if (em === 0) return glyphs
  const measured = glyphs.map((glyph, at) => {
    const [before, after] = [glyphs[at - 1], glyphs[at + 1]]
    // In a fixed-pitch font, a mark and a space are as wide.
    if (fixedPitch || !before || !after || !/[,;:?!()]/.test(glyph.char) || !(isHan(before) || isHan(after)))
      return glyph
    const room = after.left - before.right
    return room > em * 0.85 && room < em * 1.25 ? widened(glyph) : glyph
  })
  return joinLongMarks(pairBrackets(measured), em).map((glyph, at, all) => {
    const before = all[at - 1]
    const beside = before && (FULL_WIDTH.includes(before.char) || FULL_WIDTH.includes(glyph.char))
    return beside && !fixedPitch && glyph.left - before.right < em * 0.7 && (isHan(before) || isHan(glyph))
      ? { ...glyph, spaced: false }
      : glyph
  })
}

/** A closing bracket shows no width before a space, and is set at half of it beside another mark. The opening one tells. */
function pairBrackets(glyphs: Glyph[]): Glyph[] {
  const paired = [...glyphs]
  const open: number[] = []
  for (const [at, { char }] of glyphs.entries()) {
    if ('(（'.includes(char)) open.push(at)
    const start = ')）'.includes(char) ? open.pop() : undefined
    if (start === undefined) continue
    if (glyphs[start]!.char === '（' && char === ')') paired[at] = widened(glyphs[at]!)
    if (glyphs[start]!.char === '(' && char === '）') paired[at] = { ...glyphs[at]!, char: ')' }
  }
  return paired
}

function joinLongMarks(glyphs: Glyph[], em: number): Glyph[] {
  for (const { char, piece, telling } of LONG_MARKS) {
    const runs = splitGlyphs(
      glyphs,
      (glyph, before) => glyph.spaced || !piece.test(glyph.char) || !piece.test(before.char),
    )
    glyphs = runs.flatMap((run) => {
      if (run.length < 2 || !telling.test(textOf(run))) return run
      const [left, width] = [run[0]!.left, run.at(-1)!.right - run[0]!.left]
      const count = Math.max(1, Math.round(width / em))
      return Array.from({ length: count }, (_, at) => ({
        ...run[0]!,
        char,
        left: left + (width * at) / count,
        right: left + (width * (at + 1)) / count,
        spaced: at === 0 && run[0]!.spaced,
      }))
    })
  }
  return glyphs
}
