// Reads a flat picture from its edges, and calls on the detector only for what that leaves unread.
import type { Box } from '../../shared/api/images.ts'
import { wholeOf } from '../images/geometry.ts'
import { findMarks } from './marks.ts'
import { confidenceOf, type Piece } from './piece.ts'
import { bottom, overlapX, overlapY, shrink, union, type Raster } from './raster.ts'
import { isShort, readLine } from './read-line.ts'
import { readPhoto } from './read-photo.ts'
import { Rows } from './rows.ts'
import { findSegments } from './segments.ts'
import { splitAtGap } from './touching.ts'

export interface Found {
  pieces: Piece[]
  rules: Box[]
}

/** A piece that is read with less confidence than this is left to the detector, if that finds it. */
const WEAK = 0.85
/** The share of unread segments, by area, from which the picture may be skewed or lie on its side. */
const MISFIT = 0.4
/** Letters from this height on are also sought in a copy that is `SHRINK` times smaller. */
const GIANT = 120
const SHRINK = 8
const SAMPLE = 40

const areaOf = (boxes: Box[]): number => boxes.reduce((sum, { width, height }) => sum + width * height, 0)

export async function readScreenshot(picture: Raster): Promise<Found> {
  const marks = findMarks(picture)
  const { segments, usualHeight } = findSegments(marks)
  if (await isPattern(picture, segments, usualHeight)) {
    return { pieces: await readPhoto(picture, wholeOf(picture)), rules: marks.rules }
  }
  const inPhoto = (segment: Box): boolean =>
    marks.photos.some(
      (photo) => overlapX(photo, segment) >= segment.width && overlapY(photo, segment) >= segment.height,
    )
  const first = await readSegments(
    picture,
    segments.filter((segment) => !inPhoto(segment)),
    usualHeight,
  )

  const misfit = areaOf(first.unread) > areaOf(segments) * MISFIT
  const lines = first.unread.filter(({ width, height }) => width > height * 3 && height >= 8)
  const detected: Piece[] = []
  for (const area of misfit ? [wholeOf(picture)] : gather([...marks.photos, ...lines], picture)) {
    detected.push(...(await readPhoto(picture, area)))
  }
  const pieces =
    misfit && certainty(detected) > certainty(first.pieces) * 1.5 ? detected : merge(first.pieces, detected)
  return { pieces: merge(pieces, await readGiants(picture, pieces)), rules: marks.rules }
}

/** Dashed grids and heavy noise make thousands of segments with no word in them. A sample tells, and spares the rest. */
async function isPattern(picture: Raster, segments: Box[], usualHeight: number): Promise<boolean> {
  if (segments.length < SAMPLE * 8) return false
  let worded = 0
  for (let taken = 0; taken < SAMPLE && worded < SAMPLE / 10; taken++) {
    // Steps of the golden ratio fall in with no rhythm of rows or columns.
    const segment = segments[Math.floor(((taken * 0.618) % 1) * segments.length)]!
    const piece = await readLine(picture, segment, usualHeight)
    if (piece && certainty([piece]) > piece.glyphs.length / 2) worded++
  }
  return worded < SAMPLE / 10
}

async function readSegments(
  picture: Raster,
  segments: Box[],
  usualHeight: number,
): Promise<{ pieces: Piece[]; unread: Box[] }> {
  const pieces: Piece[] = []
  const unread: Box[] = []
  const long = new Rows<Piece>([])
  const short = (segment: Box): number => Number(isShort(segment, usualHeight))
  for (const segment of segments.toSorted((a, b) => short(a) - short(b))) {
    const piece = await readLine(picture, segment, usualHeight, short(segment) ? neighbourOf(segment, long) : undefined)
    const weak = !piece || confidenceOf(piece.glyphs) < WEAK
    const halves =
      weak && segment.height > usualHeight * 1.6 && segment.width > segment.height * 2
        ? splitAtGap(picture, segment, usualHeight)
        : []
    const apart = await readSegments(picture, halves, usualHeight)
    if (certainty(apart.pieces) > certainty(piece ? [piece] : []) + 3) {
      pieces.push(...apart.pieces)
      unread.push(...apart.unread)
      continue
    }
    if (piece) pieces.push(piece)
    if (weak) unread.push(segment)
    else if (!short(segment)) long.add(piece)
  }
  return { pieces, unread }
}

async function readGiants(picture: Raster, known: Piece[]): Promise<Piece[]> {
  const small = shrink(picture, SHRINK)
  const enlarged = ({ x, y, width, height }: Box): Box => ({
    x: x * SHRINK,
    y: y * SHRINK,
    width: width * SHRINK,
    height: height * SHRINK,
  })
  const giants: Piece[] = []
  for (const segment of findSegments(findMarks(small)).segments) {
    const box = enlarged(segment)
    // A paragraph, seen from afar, is as tall.
    if (box.height < GIANT || box.width < box.height || certainty(rivalsOf(box, known)) > (4 * box.width) / box.height)
      continue
    const piece = await readLine(small, segment, segment.height)
    if (!piece || certainty([piece]) < Math.max(2, piece.glyphs.length * 0.7)) continue
    const glyphs = piece.glyphs.map((glyph) => ({ ...glyph, left: glyph.left * SHRINK, right: glyph.right * SHRINK }))
    giants.push({
      ...piece,
      ...enlarged(piece),
      glyphs,
      baseline: piece.baseline * SHRINK,
      ascent: piece.ascent * SHRINK,
    })
  }
  return giants
}

/** Where both have read one place, the better reading stays. */
function merge(pieces: Piece[], others: Piece[]): Piece[] {
  for (const other of others) {
    const rivals = rivalsOf(other, pieces)
    const sound = confidenceOf(rivals.flatMap(({ glyphs }) => glyphs)) >= WEAK
    if (sound && certainty(rivals) >= certainty([other]) * 0.9) continue
    pieces = [...pieces.filter((piece) => !rivals.includes(piece)), other]
  }
  return pieces
}

function rivalsOf(box: Box, pieces: Piece[]): Piece[] {
  return pieces.filter(
    (piece) => overlapX(piece, box) > 0 && overlapY(piece, box) > Math.min(piece.height, box.height) / 2,
  )
}

/** How many letters and digits were read beyond doubt. */
function certainty(pieces: Piece[]): number {
  return pieces
    .flatMap(({ glyphs }) => glyphs)
    .filter(({ char, confidence }) => confidence > WEAK && /[\p{L}\d]/u.test(char)).length
}

/** The nearest piece whose row holds the segment. */
function neighbourOf(segment: Box, pieces: Rows<Piece>): Piece | undefined {
  return pieces
    .near(segment)
    .filter(
      ({ baseline, ascent }) => segment.y >= baseline - ascent * 1.2 && bottom(segment) <= baseline + ascent * 0.4,
    )
    .sort((a, b) => overlapX(b, segment) - overlapX(a, segment))[0]
}

/** Areas with a margin, joined where they meet. */
function gather(boxes: Box[], { width, height }: Raster): Box[] {
  let areas: Box[] = []
  for (const box of boxes) {
    const margin = Math.min(64, 8 + (box.height >> 1))
    const [x, y] = [Math.max(0, box.x - margin), Math.max(0, box.y - margin)]
    let area = {
      x,
      y,
      width: Math.min(width - x, box.width + 2 * margin),
      height: Math.min(height - y, box.height + 2 * margin),
    }
    for (let met = [area]; met.length > 0; area = union([area, ...met])) {
      met = areas.filter((other) => overlapX(other, area) > 0 && overlapY(other, area) > 0)
      areas = areas.filter((other) => !met.includes(other))
    }
    areas.push(area)
  }
  return areas
}
