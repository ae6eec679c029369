// Runs in the image worker.
import type { Comparison } from '../../shared/api/pixels.ts'
import { identify, readPixels } from '../images/decode.ts'
import { assertPixelCount, isLossy } from '../images/formats/source.ts'
import { sameSize } from '../images/geometry.ts'
import type { Raster } from '../images/raster.ts'
import type { ImageInput, Size } from '../images/types.ts'
import { ChangeGrid } from './change-grid.ts'
import { HeatMap } from './heat-map.ts'

const NOISE_TOLERANCE = 24
const MAX_REGIONS = 50
/** Unchanged stretches of a row are skipped by a native comparison of this many pixels. */
const STRETCH = 256

const sizeText = ({ width, height }: Size): string => `${width}x${height}`

/** The same picture at another scale, as a 2x screenshot is of a 1x design. */
function isRescaled(a: Size, b: Size): boolean {
  const scale = b.width / a.width
  return Math.abs(scale - 1) > 0.1 && Math.abs(a.height * scale - b.height) < Math.max(1, scale)
}

/** The largest difference of a channel. Colour counts as far as it shows through transparency. */
function difference(a: Raster, i: number, b: Raster, j: number): number {
  const colour = Math.max(
    Math.abs(a.data[i]! - b.data[j]!),
    Math.abs(a.data[i + 1]! - b.data[j + 1]!),
    Math.abs(a.data[i + 2]! - b.data[j + 2]!),
  )
  if (a.channels === 3 && b.channels === 3) return colour
  const alphaA = a.channels === 4 ? a.data[i + 3]! : 255
  const alphaB = b.channels === 4 ? b.data[j + 3]! : 255
  return Math.max(Math.abs(alphaA - alphaB), Math.round((colour * Math.min(alphaA, alphaB)) / 255))
}

function markChanges(a: Raster, b: Raster, tolerance: number, grid: ChangeGrid, heat: HeatMap): void {
  for (let y = 0; y < Math.max(a.height, b.height); y++) {
    const [widthA, widthB] = [y < a.height ? a.width : 0, y < b.height ? b.width : 0]
    const shared = Math.min(widthA, widthB)
    for (let start = 0; start < shared; start += STRETCH) {
      const end = Math.min(start + STRETCH, shared)
      let i = (y * a.width + start) * a.channels
      let j = (y * b.width + start) * b.channels
      const bytes = (end - start) * a.channels
      if (a.channels === b.channels && a.data.compare(b.data, j, j + bytes, i, i + bytes) === 0) continue
      for (let x = start; x < end; x++, i += a.channels, j += b.channels) {
        const amount = difference(a, i, b, j)
        if (amount <= tolerance) continue
        grid.mark(x, y)
        heat.mark(x, y, amount)
      }
    }
    for (let x = shared; x < Math.max(widthA, widthB); x++) {
      grid.mark(x, y)
      heat.mark(x, y, 255)
    }
  }
}

export async function compare(job: {
  before: ImageInput
  after: ImageInput
  tolerance?: number
}): Promise<Omit<Comparison, 'heatMap'> & { heatMap?: Uint8Array }> {
  const sources = [await identify(job.before), await identify(job.after)] as const
  const [first, second] = [sources[0].info, sources[1].info]
  const rescaled = isRescaled(first, second)
  const other = rescaled ? first : second
  const area = { width: Math.max(first.width, other.width), height: Math.max(first.height, other.height) }
  assertPixelCount('The area that holds both images', area)
  const tolerance = job.tolerance ?? (rescaled || sources.some(isLossy) ? NOISE_TOLERANCE : 0)

  const [before, after] = await Promise.all([
    readPixels(sources[0]),
    readPixels(sources[1], { size: rescaled ? first : undefined }),
  ])
  const [grid, heat] = [new ChangeGrid(area), new HeatMap(area)]
  markChanges(before, after, tolerance, grid, heat)
  const regions = grid.regions()
  const changedPixels = regions.reduce((sum, region) => sum + region.changedPixels, 0)

  const sizes = `The sizes differ (${sizeText(first)} and ${sizeText(second)})`
  const notes = [
    rescaled && `${sizes}, so the second image was scaled to the first.`,
    !sameSize(first, other) && `${sizes}. The top left corners were aligned; what only one covers counts as changed.`,
    tolerance > 0 && `Differences of up to ${tolerance} in 255 were ignored.`,
    regions.length > MAX_REGIONS && `The ${MAX_REGIONS} most changed of ${regions.length} regions are listed.`,
    changedPixels > 0 && heat.step > 1 && `The heat map is at 1/${heat.step} of the size.`,
    Math.max(first.frames, second.frames) > 1 && 'Only the first frames or pages were compared.',
  ]
  return {
    ...area,
    changedPixels,
    changedShare: changedPixels / (area.width * area.height),
    regions: regions.slice(0, MAX_REGIONS),
    heatMap: changedPixels > 0 ? await heat.paint(after) : undefined,
    notes: notes.filter((note) => note !== false),
  }
}
