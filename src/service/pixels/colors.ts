// Runs in the image worker.
import type { Box } from '../../shared/api/images.ts'
import type { Colors } from '../../shared/api/pixels.ts'
import { identify, readPixels } from '../images/decode.ts'
import { clipRegion, wholeOf } from '../images/geometry.ts'
import type { Raster } from '../images/raster.ts'
import type { ImageInput } from '../images/types.ts'

/** The one entry past the 24-bit colours. */
const TRANSPARENT = 1 << 24
/** A colour this rare is left out when one this near is listed: it is anti-aliasing or noise. */
const RARE_SHARE = 0.005
const NEAR = 12
/** Only this many of the most frequent colours are ranked; a photo has millions. */
const MAX_RANKED = 4000

/** Pixels of each colour. Kept between jobs, since a new one costs more than the count. Only used pages take memory. */
let table: Uint32Array | undefined

interface Tally {
  counts: Uint32Array
  /** The colours that occur. */
  seen: number[]
}

function tally({ data, width, channels }: Raster, region: Box, counts: Uint32Array): Tally {
  const seen: number[] = []
  let previous = 0
  let run = 0
  const endRun = (): void => {
    if (run > 0 && (counts[previous]! += run) === run) seen.push(previous)
  }
  for (let y = region.y; y < region.y + region.height; y++) {
    const start = (y * width + region.x) * channels
    for (let at = start, end = start + region.width * channels; at < end; at += channels) {
      const colour =
        channels === 4 && data[at + 3] === 0 ? TRANSPARENT : (data[at]! << 16) | (data[at + 1]! << 8) | data[at + 2]!
      if (colour !== previous) {
        endRun()
        previous = colour
        run = 0
      }
      run++
    }
  }
  endRun()
  return { counts, seen }
}

/** The most frequent colours, most frequent first. */
function rank({ counts, seen }: Tally): number[] {
  let ranked: number[] = []
  let floor = 0
  const trim = (): number[] => ranked.sort((a, b) => counts[b]! - counts[a]!).slice(0, MAX_RANKED)
  for (const colour of seen) {
    if (counts[colour]! <= floor || ranked.push(colour) < 2 * MAX_RANKED) continue
    ranked = trim()
    floor = counts[ranked.at(-1)!]!
  }
  return trim()
}

function isNear(a: number, b: number): boolean {
  if (a === TRANSPARENT || b === TRANSPARENT) return false
  return [16, 8, 0].every((shift) => Math.abs(((a >> shift) & 255) - ((b >> shift) & 255)) <= NEAR)
}

function dominant({ counts, seen }: Tally, total: number, wanted: number): Colors['dominant'] {
  const listed: number[] = []
  for (const colour of rank({ counts, seen })) {
    if (listed.length === wanted) break
    if (counts[colour]! >= total * RARE_SHARE || !listed.some((other) => isNear(colour, other))) listed.push(colour)
  }
  return listed.map((colour) => ({
    hex: colour === TRANSPARENT ? '#00000000' : `#${colour.toString(16).padStart(6, '0')}`,
    share: counts[colour]! / total,
  }))
}

function hexAt({ data, width, channels }: Raster, x: number, y: number): string {
  const at = (y * width + x) * channels
  return `#${data.toString('hex', at, at + (channels === 4 && data[at + 3] !== 255 ? 4 : 3))}`
}

export async function colors(job: {
  file: ImageInput
  region?: Box
  count: number
  points: { x: number; y: number }[]
}): Promise<Colors> {
  const source = await identify(job.file)
  const clip = (box: Box): Box => clipRegion(box, source.info, job.file.name)
  const region = clip(job.region ?? wholeOf(source.info))
  const points = job.points.map((point) => clip({ ...point, width: 1, height: 1 }))
  const raster = await readPixels(source)
  const counted = tally(raster, region, (table ??= new Uint32Array(TRANSPARENT + 1)))
  const listed = dominant(counted, region.width * region.height, job.count)
  for (const colour of counted.seen) table[colour] = 0
  return { dominant: listed, points: points.map(({ x, y }) => ({ x, y, hex: hexAt(raster, x, y) })) }
}
