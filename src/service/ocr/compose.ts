// Writes the pieces of a pane as text, with its spaces, indentation and blank lines.
import type { OcrLine } from '../../shared/api/ocr.ts'
import { advancesOf, centreOf, type Glyph } from './glyphs.ts'
import { toRows } from './panes.ts'
import { confidenceOf, splitGlyphs, textOf, type Piece } from './piece.ts'
import { median, quantile, right, union } from './raster.ts'

/** The cells of a fixed-pitch font: one has its centre at `origin`. */
interface Grid {
  pitch: number
  origin: number
}

const DOUBTFUL = 0.7
const MOST_BLANK_LINES = 2
const WIDE = /[\u2E80-\uFF60]/

export function composePane(pieces: Piece[]): { text: string; lines: OcrLine[] } {
  const found = toRows(pieces)
  const grids = findGrids(found)
  const rows = found.map((row, index) => row.map((piece) => (grids[index] ? spacedOnGrid(piece, grids[index]) : piece)))
  const steps = rows.slice(1).map((row, index) => row[0]!.baseline - rows[index]![0]!.baseline)
  const lineHeight = quantile(
    steps.filter((_, index) => grids[index] && grids[index + 1]),
    0.3,
  )
  const texts = rows.map((row, index) => {
    const grid = grids[index]
    if (!grid) return row.map(({ glyphs }) => textOf(glyphs)).join('  ')
    const blank = grids[index - 1] && lineHeight > 0 ? Math.round(steps[index - 1]! / lineHeight - 0.2) - 1 : 0
    const glyphs = row.flatMap((piece, at) => piece.glyphs.with(0, { ...piece.glyphs[0]!, spaced: at > 0 }))
    const cells = glyphs.map(
      (glyph, at) =>
        (at === 0
          ? indentOf(glyph, grid)
          : glyph.spaced
            ? ' '.repeat(Math.max(1, spacesBetween(glyphs[at - 1]!, glyph, grid)))
            : '') + glyph.char,
    )
    return '\n'.repeat(Math.max(0, Math.min(MOST_BLANK_LINES, blank))) + cells.join('')
  })
  return { text: texts.join('\n'), lines: rows.flat().map(toLine) }
}

/** The words that hold a character of low confidence; in Chinese, its neighbours stand for the word. */
export function doubtsOf({ glyphs }: Piece): string[] {
  return splitGlyphs(
    glyphs,
    (glyph, before) => glyph.spaced || WIDE.test(glyph.char) !== WIDE.test(before.char),
  ).flatMap((word) => {
    const at = word.findIndex(({ confidence }) => confidence < DOUBTFUL)
    if (at < 0) return []
    return [textOf(WIDE.test(word[0]!.char) ? word.slice(Math.max(0, at - 2), at + 3) : word)]
  })
}

function toLine(piece: Piece): OcrLine {
  const least = piece.glyphs.reduce((lowest, { confidence }) => Math.min(lowest, confidence), 1)
  const words = splitGlyphs(piece.glyphs, ({ spaced }) => spaced).map((word) => {
    const x = Math.max(piece.x, Math.floor(word[0]!.left))
    return { text: textOf(word), x, width: Math.max(1, Math.min(right(piece), Math.ceil(word.at(-1)!.right)) - x) }
  })
  return {
    text: textOf(piece.glyphs),
    words,
    box: union([piece]),
    confidence: Math.round((confidenceOf(piece.glyphs) + least) * 500) / 1000,
  }
}

/** The grid of each row that is set in a fixed-pitch font. Rows of one pitch share a left margin. */
function findGrids(rows: Piece[][]): (Grid | undefined)[] {
  const measured = rows.map((row) => {
    const advances = row.flatMap(({ glyphs }) => advancesOf(glyphs))
    const fixed = row.flatMap(({ glyphs, fixedPitch }) => (fixedPitch ? advancesOf(glyphs) : []))
    const telling = advances.length >= 5 && row.some(({ glyphs }) => /[A-Za-z]{3}/.test(textOf(glyphs)))
    return {
      row,
      advances: fixed,
      kind: !telling ? 'unknown' : fixed.length > advances.length / 2 ? 'fixed' : 'proportional',
    }
  })
  const groups: { pitch: number; members: typeof measured }[] = []
  const groupOf = measured.map((entry) => {
    if (entry.kind !== 'fixed') return undefined
    const pitch = meanAdvance(entry.advances)
    let group = groups.find((other) => Math.abs(other.pitch - pitch) < pitch * 0.04)
    if (!group) groups.push((group = { pitch, members: [] }))
    return group
  })
  // A heading or a paragraph beside a block of code is no part of it.
  const standsIn = (index: number, known: number, group: (typeof groups)[number]): boolean => {
    const [first] = rows[index]!
    if (first!.ascent > group.pitch * 2.4) return false
    const between =
      known < index
        ? measured.findIndex(({ kind }, at) => at > index && kind !== 'unknown')
        : measured.findLastIndex(({ kind }, at) => at < index && kind !== 'unknown')
    if (groupOf[between] === group) return true
    const reach = group.pitch * (WIDE.test(textOf(first!.glyphs)) ? 3.3 : 8)
    const path = rows.slice(Math.min(index, known), Math.max(index, known) + 1).map((row) => row[0]!.baseline)
    return path.every((baseline, at) => at === 0 || baseline - path[at - 1]! <= reach)
  }
  // A brace or a Chinese comment says nothing about its font, and takes that of the nearest row that does.
  const settled = measured.map((entry, index) => {
    let nearest = index
    for (let away = 1; measured[nearest]?.kind === 'unknown' && away <= rows.length; away++) {
      nearest = [index - away, index + away].find((at) => measured[at] && measured[at].kind !== 'unknown') ?? index
    }
    const group = groupOf[nearest]
    if (!group || (nearest !== index && !standsIn(index, nearest, group))) return undefined
    group.members.push(entry)
    return group
  })
  const grids = new Map(
    groups.map((group) => {
      const pitch = meanAdvance(group.members.flatMap(({ advances, kind }) => (kind === 'fixed' ? advances : [])))
      const starts = group.members.map(({ row }) => firstCell(row[0]!.glyphs[0]!, pitch))
      const margin = Math.min(...starts)
      return [group, { pitch, origin: median(starts.filter((start) => start < margin + pitch / 2)) }]
    }),
  )
  return settled.map((group) => group && grids.get(group))
}

function meanAdvance(advances: number[]): number {
  const usual = median(advances)
  const regular = advances.filter((advance) => Math.abs(advance - usual) <= usual / 4)
  return regular.reduce((sum, advance) => sum + advance, 0) / regular.length
}

const firstCell = (glyph: Glyph, pitch: number): number =>
  WIDE.test(glyph.char) ? glyph.left + pitch / 2 : centreOf(glyph)
const lastCell = (glyph: Glyph, pitch: number): number =>
  WIDE.test(glyph.char) ? glyph.right - pitch / 2 : centreOf(glyph)

function indentOf(first: Glyph, { pitch, origin }: Grid): string {
  return ' '.repeat(Math.max(0, Math.round((firstCell(first, pitch) - origin) / pitch)))
}

function spacesBetween(before: Glyph, glyph: Glyph, { pitch }: Grid): number {
  // Rounded a little upwards: line numbers often stand half a cell off the grid, and every row must round alike.
  const cells = Math.round((firstCell(glyph, pitch) - lastCell(before, pitch)) / pitch + 0.12) - 1
  // Wide characters come from another font, and keep to the grid only in terminals.
  const narrow = /^[!-~]{2}$/.test(before.char + glyph.char)
  // Prose around inline code is off the grid too.
  const betweenWords = /^[A-Za-z]{2}$/.test(before.char + glyph.char)
  return glyph.spaced && (betweenWords || !narrow) ? Math.max(1, cells) : narrow ? Math.max(0, cells) : 0
}

function spacedOnGrid(piece: Piece, grid: Grid): Piece {
  if (!piece.fixedPitch && piece.glyphs.length > 4 && /\p{L}/u.test(textOf(piece.glyphs))) return piece
  const glyphs = piece.glyphs.map((glyph, at) => ({
    ...glyph,
    spaced: at > 0 && spacesBetween(piece.glyphs[at - 1]!, glyph, grid) > 0,
  }))
  return { ...piece, glyphs }
}
