// Reads one segment of a screenshot. The glyph network goes first; PP-OCR reads what that cannot, or is unsure of.
import type { Box } from '../../shared/api/images.ts'
import { contrastIn } from './edges.ts'
import { FOREIGN, ICON } from './glyph-format.ts'
import { centreOf, readGlyphs, type Glyph, type GlyphLine } from './glyphs.ts'
import { settleLookalikes, withLigatureBars } from './lookalikes.ts'
import { confidenceOf, splitGlyphs, textOf, type Piece } from './piece.ts'
import { settlePunctuation } from './punctuation.ts'
import { bottom, quantile, right, type Raster } from './raster.ts'
import { recognize, STRIP_HEIGHT } from './recognizer.ts'
import { settleWord } from './settle.ts'
import { cutLine, resample, type InkLine } from './strip.ts'

/** Below this, a glyph gets a second opinion. */
const SURE = 0.8
/** Below this on average, a segment is no text. */
const LEGIBLE = 0.6
/** Tall letters in PP-OCR's strip, in pixels. */
const ASCENT = 30
const BASELINE = 37
/** Chinese characters read as well when narrowed, and cost less. */
const NARROWING = 0.8
const MARGIN = 8
const PALEST_INK = 50
/** Text with nothing that reaches below the baseline. */
const STANDING = /^[A-IK-PR-Za-eh-ik-or-xz\d .:%+=-]+$/

const isForeign = ({ char }: Glyph): boolean => char === FOREIGN

/** `neighbour` is text on the same row, which tells the size of a segment that is too short to show its own. */
export async function readLine(
  picture: Raster,
  segment: Box,
  usualHeight: number,
  neighbour?: Piece,
): Promise<Piece | undefined> {
  const { line, first } = await firstReading(cutLine(picture, segment, usualHeight * 0.8), neighbour)
  const words = splitGlyphs(
    sortOut(withoutGhosts(first.glyphs, line), line.ascent),
    (glyph, before) => isForeign(glyph) !== isForeign(before) || (glyph.spaced && !isForeign(glyph)),
  )
  const doubted = words.filter((word) => isForeign(word[0]!) || word.some(({ confidence }) => confidence < SURE))
  const opinions = await secondOpinions(line, doubted)
  const settled = words.flatMap((word) => {
    const opinion = opinions[doubted.indexOf(word)]
    return opinion ? settleWord(word, opinion) : word
  })
  const glyphs = settlePunctuation({ ...first, glyphs: withLigatureBars(settleLookalikes(settled, line), line) })
  if (!isLegible(glyphs)) return undefined
  const x = Math.max(segment.x, Math.floor(glyphs[0]!.left))
  const width = Math.max(1, Math.min(right(segment), Math.ceil(glyphs.at(-1)!.right)) - x)
  const baseline = line.box.y + line.baseline
  const height = Math.min(picture.height, bottom(segment)) - segment.y
  return { x, y: segment.y, width, height, glyphs, fixedPitch: first.fixedPitch, baseline, ascent: line.ascent }
}

export const isShort = ({ width, height }: Box, usualHeight = 0): boolean => width < Math.max(height, usualHeight) * 5

/** A few letters do not show where their baseline is, so each likely one is tried until the reading is sure. */
async function firstReading(own: InkLine, neighbour?: Piece): Promise<{ line: InkLine; first: GlyphLine }> {
  const { box, baseline, ascent } = own
  const lines = [own]
  if (neighbour) lines.unshift({ ...own, baseline: neighbour.baseline - box.y, ascent: neighbour.ascent })
  if (isShort(box) && baseline < box.height - 1)
    lines.push({ ...own, baseline: box.height, ascent: ascent + box.height - baseline })
  let best: { line: InkLine; first: GlyphLine; score: number } | undefined
  for (const line of lines) {
    const first = await readGlyphs(line)
    const scores = first.glyphs.map(({ char, confidence }) => confidence * (char === ICON ? 0.85 : 1))
    // Ink below the baseline has to belong to some character.
    const sunken = isShort(box) && box.height - line.baseline > line.ascent * 0.2 && STANDING.test(textOf(first.glyphs))
    const score = scores.length === 0 ? 0 : (quantile(scores, 0) + confidenceOf(first.glyphs)) / (sunken ? 2.5 : 2)
    if (!best || score > best.score) best = { line, first, score }
    if (score > 0.95) break
  }
  return best!
}

/** The edge of a tinted plate, such as that of inline code, looks like a very pale bar. */
function withoutGhosts(glyphs: Glyph[], { ink, box }: InkLine): Glyph[] {
  const isGhost = ({ char, left, right: end }: Glyph): boolean =>
    '|│'.includes(char) &&
    contrastIn(ink, { x: Math.floor(left) - box.x, y: 0, width: Math.ceil(end - left), height: ink.height }) <
      PALEST_INK
  return glyphs.flatMap((glyph, at) =>
    isGhost(glyph) ? [] : [{ ...glyph, spaced: glyph.spaced || (at > 0 && isGhost(glyphs[at - 1]!)) }],
  )
}

/** Charts and drawings come out as a jumble of unsure marks. */
function isLegible(glyphs: Glyph[]): boolean {
  if (glyphs.every(({ char }) => '─│'.includes(char))) return false
  const jumble = new Set(glyphs.map(({ char }) => char)).size > 1 && !/[\p{L}\d]/u.test(textOf(glyphs))
  // Both networks took this for Chinese, and a doubtful word serves better than a lost one.
  const chinese = /^\p{Script=Han}{2,}$/u.test(textOf(glyphs))
  return confidenceOf(glyphs) >= (jumble ? SURE : chinese ? LEGIBLE * 0.75 : LEGIBLE)
}

/** Drops icons. Right beside Chinese text, an icon or an unsure letter is more likely one more character. */
function sortOut(glyphs: Glyph[], ascent: number): Glyph[] {
  const chinese = glyphs.some(isForeign)
  const touches = (glyph: Glyph, other?: Glyph): boolean =>
    other !== undefined &&
    isForeign(other) &&
    Math.max(glyph.left - other.right, other.left - glyph.right) < ascent * 0.25
  return glyphs.flatMap((glyph, index) => {
    const [before, after] = [glyphs[index - 1], glyphs[index + 1]]
    const wedged = touches(glyph, before) && touches(glyph, after) && /[A-Za-z|]/.test(glyph.char)
    const wide = glyph.right - glyph.left > ascent * 0.7 && !/\p{P}/u.test(glyph.char)
    const unsure = glyph.char === ICON || (glyph.confidence < SURE && (wide || wedged))
    if (unsure && (touches(glyph, before) || touches(glyph, after)))
      return [{ ...glyph, char: FOREIGN, confidence: 0.5 }]
    if (glyph.char === ICON) return []
    // Beside Latin text alone, a full-width mark has to be beyond doubt.
    const char =
      !chinese && glyph.confidence < 0.97 && /[！-～]/.test(glyph.char) ? glyph.char.normalize('NFKC') : glyph.char
    const spaced = isForeign(glyph) && touches(glyph, before) ? false : glyph.spaced || before?.char === ICON
    return [{ ...glyph, char, spaced }]
  })
}

/** PP-OCR's reading of each word. The words share one strip, which saves time and gives each some context. */
async function secondOpinions({ ink, box, baseline, ascent }: InkLine, words: Glyph[][]): Promise<Glyph[][]> {
  if (words.length === 0) return []
  const scale = ASCENT / ascent
  let width = MARGIN
  const slots = words.map((word) => {
    const left = word[0]!.left - 0.5
    const length = word.at(-1)!.right + 0.5 - left
    const slot = {
      left,
      length,
      start: width,
      size: Math.max(1, Math.round(length * scale * (isForeign(word[0]!) ? NARROWING : 1))),
    }
    width += slot.size + 2 * MARGIN
    return slot
  })
  const strip = new Float32Array(width * STRIP_HEIGHT).fill(1)
  for (const { left, length, start, size } of slots) {
    const window = { x: left - box.x, y: baseline - BASELINE / scale, width: length, height: STRIP_HEIGHT / scale }
    const part = resample(ink, window, size, STRIP_HEIGHT)
    const darkest = part.reduce((most, value) => Math.max(most, value), 0.1)
    for (let row = 0; row < STRIP_HEIGHT; row++) {
      for (let x = 0; x < size; x++) strip[row * width + start + x] = 1 - (2 * part[row * size + x]!) / darkest
    }
  }
  const glyphs = await recognize(strip)
  return slots.map(({ left, length, start, size }) => {
    const toPicture = (x: number): number => left + ((x - start) * length) / size
    return glyphs
      .filter((glyph) => centreOf(glyph) >= start - MARGIN && centreOf(glyph) < start + size + MARGIN)
      .map((glyph) => ({ ...glyph, left: toPicture(glyph.left), right: toPicture(glyph.right) }))
  })
}
