import type { Box } from '../../shared/api/images.ts'
import type { Raster } from './raster.ts'
import { axisOf, findGap, findSeam, SEAM_REACH } from './seams.ts'
import type { Size } from './types.ts'

/** Pixels, and where they lie in the raster that was cut. */
export type Tile = Raster & Box

/** How full a tile is expected to be, once its cut has moved back to a gap. */
const USUAL_FILL = 0.95
/** The gutter between two panes is worth going far back for; a gap between lines is always near. */
const LEAST_FILL = { x: 0.55, y: 0.9 }

export function countAlong(length: number, most: number): number {
  return length <= most ? 1 : Math.ceil(length / (most * USUAL_FILL))
}

/** What lies between two seams. Whatever of its rectangle is beyond them takes the colour at the seam. */
function between(whole: Tile, along: 'x' | 'y', start: Int32Array, end: Int32Array): Tile {
  const from = start.reduce((a, b) => Math.min(a, b))
  const length = end.reduce((a, b) => Math.max(a, b)) - from
  const { channels } = whole
  const [left, top, width, height] = along === 'y' ? [0, from, whole.width, length] : [from, 0, length, whole.height]
  const place = { channels, width, height, x: whole.x + left, y: whole.y + top }
  if (along === 'y' && start.every((at) => at === from) && end.every((at) => at === from + length)) {
    return { ...place, data: whole.data.subarray(top * width * channels, (top + height) * width * channels) }
  }
  const data = Buffer.allocUnsafe(width * height * channels)
  for (let row = 0; row < height; row++) {
    const at = ((top + row) * whole.width + left) * channels
    whole.data.copy(data, row * width * channels, at, at + width * channels)
  }
  const tile = { ...place, data }
  const { lanes, positionStride, laneStride } = axisOf(tile, along)
  const blank = (lane: number, first: number, past: number, like: number): void => {
    const source = lane * laneStride + like * positionStride
    for (let position = first; position < past; position++) {
      data.copyWithin(lane * laneStride + position * positionStride, source, source + channels)
    }
  }
  for (let lane = 0; lane < lanes; lane++) {
    blank(lane, 0, start[lane]! - from, start[lane]! - from)
    blank(lane, end[lane]! - from, length, end[lane]! - from - 1)
  }
  return tile
}

/** Parts of about equal length, none longer than `most`. */
function* split(whole: Tile, along: 'x' | 'y', most: number, hasText: boolean): Generator<Tile> {
  const axis = axisOf(whole, along)
  if (axis.length <= most) return yield whole
  const straight = (position: number): Int32Array => new Int32Array(axis.lanes).fill(position)
  const reach = hasText && most > 8 * SEAM_REACH ? SEAM_REACH : 0
  let start = straight(0)
  for (let from = 0; axis.length - from > most; from = start.reduce((a, b) => Math.min(a, b))) {
    const left = axis.length - from
    const share = Math.min(most - reach, Math.ceil(left / countAlong(left, most) + most * (1 - USUAL_FILL)))
    const gap = findGap(axis, from + Math.ceil(share * LEAST_FILL[along]), from + share)
    const end = reach > 0 ? findSeam(axis, gap) : straight(gap)
    yield between(whole, along, start, end)
    start = end
  }
  yield between(whole, along, start, straight(axis.length))
}

/**
 * Tiles in reading order: a tall picture band by band, a wide one column by column.
 * `restAt` is where the bands or columns begin that were left out to keep within `maxTiles`.
 */
export function cutTiles(
  raster: Raster,
  { along, most, maxTiles, hasText }: { along: 'x' | 'y'; most: Size; maxTiles: number; hasText: boolean },
): { tiles: Tile[]; restAt?: number } {
  const mostAlong = { x: most.width, y: most.height }
  const across = along === 'x' ? 'y' : 'x'
  const tiles: Tile[] = []
  for (const band of split({ ...raster, x: 0, y: 0 }, along, mostAlong[along], hasText)) {
    const parts = [...split(band, across, mostAlong[across], hasText)]
    if (tiles.length > 0 && tiles.length + parts.length > maxTiles) return { tiles, restAt: band[along] }
    tiles.push(...parts)
  }
  return { tiles }
}
