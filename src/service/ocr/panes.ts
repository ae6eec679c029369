// Divides a page into panes that are read one after the other, and leaves tables and forms whole.
import type { Box } from '../../shared/api/images.ts'
import { textOf, type Piece } from './piece.ts'
import { bottom, median, middle, overlapX, overlapY, right, union } from './raster.ts'

/** An upright line that no text crosses. */
interface Gutter {
  x: number
  top: number
  end: number
  /** Something is drawn along it. */
  ruled: boolean
}

/** Characters a row from which a column is running text, not cells. */
const PROSE = 28
const MOST_GUTTERS = 60
const LONGEST_BREAK = 50

/** The side of a card or a code block must not come before the gap that runs down the whole page. */
const rankOf = ({ top, end, ruled }: Gutter): number => (end - top) * (ruled ? 1.25 : 1)

export function splitPanes(pieces: Piece[], rules: Box[]): Piece[][] {
  if (pieces.length === 0) return []
  const walls = joinWalls(rules.filter(({ width }) => width === 0))
  const floors = rules.filter(({ height }) => height === 0)
  const split = (part: Piece[]): Piece[][] => {
    if (part.length === 0) return []
    const gutters = [...ruledGutters(part, walls, floors), ...blankGutters(part, floors)]
    for (const gutter of gutters.sort((a, b) => rankOf(b) - rankOf(a) || a.x - b.x)) {
      const within = part.filter((piece) => middle(piece) >= gutter.top && middle(piece) <= gutter.end)
      const left = within.filter((piece) => piece.x + piece.width / 2 < gutter.x)
      const rest = within.filter((piece) => piece.x + piece.width / 2 >= gutter.x)
      if (left.length === 0 || rest.length === 0 || !dividesPanes(gutter, left, rest, walls, floors)) continue
      const above = part.filter((piece) => middle(piece) < gutter.top)
      const below = part.filter((piece) => middle(piece) > gutter.end)
      return [above, left, rest, below].flatMap(split)
    }
    return [part]
  }
  return split(pieces)
}

/** Pieces that stand on one line, left to right, from the top down. */
export function toRows(pieces: Piece[]): Piece[][] {
  const rows: Piece[][] = []
  const level = (piece: Piece): number => piece.baseline - piece.ascent / 2
  for (const piece of pieces.toSorted((a, b) => level(a) - level(b))) {
    const row = rows.at(-1)
    const beside = row?.every((other) => overlapX(other, piece) < piece.ascent)
    if (row && beside && level(piece) - level(row[row.length >> 1]!) < Math.max(piece.ascent, row[0]!.ascent) * 0.65)
      row.push(piece)
    else rows.push([piece])
  }
  return rows.map((row) => row.sort((a, b) => a.x - b.x))
}

/** One wall for the two edges of a line, and for a border that a selected row or a tab interrupts. */
function joinWalls(rules: Box[]): Gutter[] {
  const walls: Gutter[] = []
  for (const rule of rules.toSorted((a, b) => a.y - b.y)) {
    const wall = walls.findLast(({ x, end }) => Math.abs(x - rule.x) <= 3 && rule.y <= end + LONGEST_BREAK)
    if (wall) wall.end = Math.max(wall.end, bottom(rule))
    else walls.push({ x: rule.x, top: rule.y, end: bottom(rule), ruled: true })
  }
  return walls.sort((a, b) => b.end - b.top - (a.end - a.top))
}

const crosses = (piece: Piece, x: number): boolean => piece.x < x - 2 && right(piece) > x + 2

function ruledGutters(pieces: Piece[], walls: Gutter[], floors: Box[]): Gutter[] {
  const size = median(pieces.map(({ ascent }) => ascent))
  const beside = (wall: Gutter): Piece[] =>
    pieces.filter((piece) => middle(piece) > wall.top && middle(piece) < wall.end)
  return walls
    .filter((wall) => wall.end - wall.top > size * 7)
    .slice(0, MOST_GUTTERS)
    .filter((wall) => !beside(wall).some((piece) => crosses(piece, wall.x)))
    .map((wall) => {
      // A tab bar in the side bar's colour hides the top of the wall between them.
      const ceiling = floors.findLast(
        (floor) => floor.y <= wall.top + 2 && floor.x < wall.x - size && right(floor) > wall.x + size,
      )
      const raised = { ...wall, top: ceiling?.y ?? wall.top }
      return wall.top - raised.top < Math.max(size * 8, (wall.end - wall.top) / 3) &&
        !beside(raised).some((piece) => crosses(piece, wall.x))
        ? raised
        : wall
    })
}

/** Just left of where several pieces start, as far up and down as no text or rule is in the way. */
function blankGutters(pieces: Piece[], floors: Box[]): Gutter[] {
  const starts = Map.groupBy(pieces, ({ x }) => Math.round(x / 6))
  const common = [...starts.values()].filter((group) => group.length >= 3).sort((a, b) => b.length - a.length)
  const page = union(pieces)
  const along = (x: number, group: Piece[]): Gutter[] => {
    const reach = group[0]!.ascent * 2
    const blockers = [
      ...pieces.filter((piece) => crosses(piece, x)),
      ...floors.filter((floor) => floor.x < x - reach && right(floor) > x + reach),
    ].sort((a, b) => middle(a) - middle(b))
    return [undefined, ...blockers].flatMap((above, index) => {
      const top = Math.max(page.y, above ? bottom(above) : 0)
      const end = Math.min(bottom(page), blockers[index]?.y ?? Infinity)
      const lined = group.filter((piece) => middle(piece) >= top && middle(piece) <= end)
      return lined.length >= 3 ? [{ x, top, end, ruled: false }] : []
    })
  }
  return common.slice(0, MOST_GUTTERS).flatMap((group) =>
    along(union(group).x - group[0]!.ascent / 2, group).flatMap((gutter) => {
      // The pieces may be indented in their pane. The middle of the gap clears those that are not.
      const left = pieces.filter(
        (piece) => piece.x < gutter.x && middle(piece) >= gutter.top && middle(piece) <= gutter.end,
      )
      return left.length === 0 ? [] : [gutter, ...along((right(union(left)) + gutter.x) / 2, group)]
    }),
  )
}

function dividesPanes(gutter: Gutter, left: Piece[], rest: Piece[], walls: Gutter[], floors: Box[]): boolean {
  const [leftRows, rightRows] = [toRows(left), toRows(rest)]
  const before = leftRows.map((row) => row.at(-1)!)
  const after = rightRows.map((row) => row[0]!)
  if (
    before.filter(({ glyphs }) => /^[\d+\- ]+$/.test(textOf(glyphs))).length > before.length * 0.7 &&
    leftRows.every((row) => row.length <= 2)
  ) {
    // Line numbers belong to their lines.
    return false
  }
  const [few, many] = before.length < after.length ? [before, after] : [after, before]
  const inLine = (a: Piece, b: Piece): boolean =>
    Math.abs(a.baseline - b.baseline) <= Math.max(a.ascent, b.ascent) * 0.27
  const facing = few.filter((piece) => many.some((other) => overlapY(piece, other) > 0))
  const aligned = facing.filter((piece) => many.some((other) => inLine(piece, other))).length

  const size = median(left.map(({ ascent }) => ascent))
  const crossing = floors.filter(
    (floor) =>
      floor.y > gutter.top + size &&
      floor.y < gutter.end - size &&
      floor.x < gutter.x - 2 * size &&
      right(floor) > gutter.x - 2 &&
      (gutter.ruled || right(floor) > gutter.x + size),
  )
  const continued = crossing.filter((floor) =>
    floors.some(
      (other) => Math.abs(other.y - floor.y) <= 1 && other.x < gutter.x + size && right(other) > gutter.x + 2 * size,
    ),
  )
  const dividers = new Set(continued.map(({ y }) => Math.round(y / size))).size
  if (dividers >= 2 && dividers >= few.length / 4) return false

  const lengthOf = (column: Piece[]): number => median(column.map(({ width, ascent }) => width / ascent / 0.75))
  const prose =
    lengthOf(before) >= PROSE * 0.7 && lengthOf(after) >= PROSE * 0.7 && lengthOf(before) + lengthOf(after) >= 2 * PROSE
  if (gutter.ruled) {
    const siblings = walls.filter(
      ({ top, end }) => Math.abs(top - gutter.top) < size && Math.abs(end - gutter.end) < size,
    )
    const table = aligned >= few.length * 0.9 && (few.length >= many.length * 0.8 || siblings.length >= 4)
    if (table) return prose && few.length >= 3
    // The side of one bubble or one input field divides nothing.
    return few.length >= 2 || facing.length > 0 || many.length >= 4
  }
  if (few.length < 4 || facing.length < few.length / 2) return false
  return aligned < facing.length * 0.7 || (prose && leftRows.every((row) => row.length <= 2))
}
