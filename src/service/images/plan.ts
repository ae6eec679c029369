// How far a picture is shrunk, and whether it is cut.
import { largestScale, scaleSize } from './geometry.ts'
import { countAlong } from './tiles.ts'
import type { ImageLimits, Size } from './types.ts'

/** Heights of a line of text, in pixels: the least that reads reliably, and past which more pixels add nothing. */
export const LEGIBLE_TEXT = 10
const AMPLE_TEXT = 32
/** Text that is small to begin with still bears this much. */
const HARMLESS_SCALE = 0.9
/** A picture that is longer than this many times its breadth is a strip, which is cut rather than made a thread. */
export const STRIP_RATIO = 3
const LEAST_STRIP_BREADTH = 600

export interface Plan {
  scale: number
  /** The largest tile, after scaling. Absent when one picture holds it all. */
  tile?: Size
  /** The cap on tiles forces text below the size that reads reliably. */
  cramped: boolean
}

export function isStrip({ width, height }: Size): boolean {
  return Math.max(width, height) > STRIP_RATIO * Math.min(width, height)
}

/** As wide as allowed, since a cut across lines harms more than one between them. */
function tileFor({ width }: Size, { maxSide, maxPixels }: ImageLimits): Size {
  const tileWidth = Math.min(width, maxSide)
  return { width: tileWidth, height: Math.min(maxSide, Math.floor(maxPixels / tileWidth)) }
}

export function planSize(size: Size, textHeight: number | undefined, limits: ImageLimits, maxTiles: number): Plan {
  const whole = Math.min(1, largestScale(size, limits))
  const broad = isStrip(size) ? Math.min(HARMLESS_SCALE, LEAST_STRIP_BREADTH / Math.min(size.width, size.height)) : 0
  const legible = textHeight ? Math.min(HARMLESS_SCALE, LEGIBLE_TEXT / textHeight) : broad
  if (whole >= legible) return { scale: whole, cramped: false }

  const gridAt = (scale: number): number[] => {
    const scaled = scaleSize(size, scale)
    const tile = tileFor(scaled, limits)
    return [countAlong(scaled.width, tile.width), countAlong(scaled.height, tile.height)]
  }
  const oneColumn = limits.maxSide / size.width
  let scale = Math.min(1, textHeight ? AMPLE_TEXT / textHeight : 1.5 * broad, oneColumn >= legible ? oneColumn : 1)
  const tooMany = (): boolean => {
    const [columns, rows] = gridAt(scale) as [number, number]
    if (!isStrip(size)) return columns * rows > maxTiles
    // OCR reads the rest of a strip, so it shrinks only if that lets it all fit, or to get one band in.
    const [leastColumns, leastRows] = gridAt(legible) as [number, number]
    return Math.min(columns, rows) > maxTiles || (columns * rows > maxTiles && leastColumns * leastRows <= maxTiles)
  }
  while (scale > whole && tooMany()) scale *= 0.97
  const cramped = textHeight !== undefined && scale < legible * 0.97
  return scale > whole ? { scale, tile: tileFor(scaleSize(size, scale), limits), cramped } : { scale: whole, cramped }
}
