// Where the shade changes, which shows what is drawn whatever its colours are.
import type { Box } from '../../shared/api/images.ts'
import type { Raster } from './raster.ts'

/** Bits of the edge map: the pixel differs from the one to its right, or from the one below. */
export const UPRIGHT = 1
export const LEVEL = 2
export const FAINTEST_EDGE = 14
/** Weaker edges than this share of the strongest one nearby are JPEG ripples. */
const RIPPLE = 0.2
const BLOCK_BITS = 3

export function edgeMap({ data, width, height }: Raster): Raster {
  const blocksAcross = (width >> BLOCK_BITS) + 3
  const strongest = new Uint8Array(blocksAcross * ((height >> BLOCK_BITS) + 3))
  const blockOf = (x: number, y: number): number => ((y >> BLOCK_BITS) + 1) * blocksAcross + (x >> BLOCK_BITS) + 1
  const edges = new Uint8Array(width * height)
  for (let y = 0; y < height; y++) {
    const down = y < height - 1 ? width : 0
    for (let x = 0, at = y * width; x < width - 1; x++, at++) {
      const step = Math.max(Math.abs(data[at]! - data[at + 1]!), Math.abs(data[at]! - data[at + down]!))
      if (step < FAINTEST_EDGE) continue
      edges[at] = 1
      if (step > strongest[blockOf(x, y)]!) strongest[blockOf(x, y)] = step
    }
  }
  for (let at = edges.indexOf(1); at >= 0; at = edges.indexOf(1, at + 1)) {
    const block = blockOf(at % width, Math.floor(at / width))
    const nearby = Math.max(
      strongest[block]!,
      strongest[block - 1]!,
      strongest[block + 1]!,
      strongest[block - blocksAcross]!,
      strongest[block + blocksAcross]!,
    )
    const least = Math.max(FAINTEST_EDGE, nearby * RIPPLE)
    const upright = Math.abs(data[at]! - data[at + 1]!) >= least
    const level = Math.abs(data[at]! - (data[at + width] ?? data[at]!)) >= least
    edges[at] = (upright ? UPRIGHT : 0) | (level ? LEVEL : 0)
  }
  return { data: edges, width, height }
}

/** From the darkest to the lightest shade in a box. The search ends at `enough`. */
export function contrastIn({ data, width, height }: Raster, box: Box, enough = 255): number {
  let [darkest, lightest] = [255, 0]
  const [from, to] = [Math.max(0, box.x), Math.min(width, box.x + box.width)]
  for (let y = Math.max(0, box.y); y < Math.min(height, box.y + box.height) && lightest - darkest < enough; y++) {
    for (let at = y * width + from; at < y * width + to; at++) {
      darkest = Math.min(darkest, data[at]!)
      lightest = Math.max(lightest, data[at]!)
    }
  }
  return lightest - darkest
}
