import type { Box } from '../../shared/api/images.ts'
import type { OcrResult } from '../../shared/api/ocr.ts'
import { composePane, doubtsOf } from './compose.ts'
import { detectLines } from './detector.ts'
import { findMarks, isFlat } from './marks.ts'
import { splitPanes } from './panes.ts'
import { confidenceOf, type Piece } from './piece.ts'
import { crop, median, overlapX, overlapY, union, type Raster } from './raster.ts'
import { readLine } from './read-line.ts'
import { readSlant } from './read-slant.ts'
import { findSegments } from './segments.ts'

/** The detector sees a photo at about this many pixels across its shorter side. */
const PHOTO_SIDE = 1100
/** A piece that is read with less confidence than this is left to the detector, if that finds it. */
const WEAK = 0.85
/** The share of edges from which clutter is a photo, in which only the detector finds text. */
const BUSY = 0.1

export async function readPage(picture: Raster): Promise<OcrResult> {
  const whole = { x: 0, y: 0, width: picture.width, height: picture.height }
  const { pieces, rules } = isFlat(picture)
    ? await readScreenshot(picture)
    : { pieces: await readPhoto(picture, whole), rules: [] }
  const panes = splitPanes(pieces, rules)
  const composed = panes.map(composePane)
  return {
    text: composed.map(({ text }) => text).join('\n\n'),
    lines: composed.flatMap(({ lines }) => lines),
    doubtful: [...new Set(panes.flat().flatMap(doubtsOf))],
  }
}

async function readScreenshot(picture: Raster): Promise<{ pieces: Piece[]; rules: Box[] }> {
  const marks = findMarks(picture)
  const { segments, usualHeight } = findSegments(marks)
  let pieces: Piece[] = []
  const unread: Box[] = [...marks.clutter]
  const photos = marks.clutter.filter(({ area, width, height }) => area > width * height * BUSY)
  for (const segment of segments) {
    if (photos.some((photo) => overlapX(photo, segment) >= segment.width && overlapY(photo, segment) >= segment.height))
      continue
    const piece = await readLine(picture, segment, usualHeight)
    if (piece) pieces.push(piece)
    const weak = !piece || confidenceOf(piece.glyphs) < WEAK
    if (weak && segment.width > segment.height * 3 && segment.height >= 8) unread.push(segment)
  }

  // Pictures within the picture, slanted text and giant letters.
  for (const area of gather(unread, picture)) {
    for (const found of await readPhoto(picture, area)) {
      const rivals = pieces.filter(
        (piece) => overlapX(piece, found) > 0 && overlapY(piece, found) > Math.min(piece.height, found.height) / 2,
      )
      const glyphs = rivals.flatMap((piece) => piece.glyphs)
      if (confidenceOf(glyphs) >= WEAK && glyphs.length >= found.glyphs.length * 0.7) continue
      pieces = [...pieces.filter((piece) => !rivals.includes(piece)), found]
    }
  }
  return { pieces, rules: marks.rules }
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

async function readPhoto(picture: Raster, area: Box): Promise<Piece[]> {
  const slants = await detectLines(crop(picture, area), Math.min(1, PHOTO_SIDE / Math.min(area.width, area.height)))
  // A tilted page is put in order as if it were level.
  const tilt = median(slants.filter(({ length, thickness }) => length > thickness * 4).map(({ angle }) => angle))
  const pieces: Piece[] = []
  for (const slant of slants) {
    const piece = await readSlant(picture, {
      ...slant,
      centreX: slant.centreX + area.x,
      centreY: slant.centreY + area.y,
    })
    const drop = Math.abs(tilt) < Math.PI / 4 ? (slant.centreX - area.width / 2) * Math.tan(tilt) : 0
    if (piece) pieces.push({ ...piece, baseline: piece.baseline - drop })
  }
  return pieces
}
