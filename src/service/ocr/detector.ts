import { findComponents, forEachPixel, type Component } from './components.ts'
import { sample, type Raster } from './raster.ts'
import { loadNetwork, type Network } from './runtime.ts'

/** A line of text at any angle: its centre, its size, and its direction in radians. */
export interface Slant {
  centreX: number
  centreY: number
  length: number
  thickness: number
  angle: number
}

/** Small tiles bound the memory, and stay in the processor's cache. */
const TILE = 640
const MARGIN = 32
const TEXT_PIXEL = 0.3 * 255
const TEXT_LINE = 0.55 * 255
/** The network marks only the core of a line. */
const GROWTH = 1.6

let network: Promise<Network> | undefined

/** Finds lines with PP-OCR's detection network, which sees the picture at `scale` times its size. */
export async function detectLines(picture: Raster, scale: number): Promise<Slant[]> {
  const map = await textMap(picture, scale)
  return findComponents(map, TEXT_PIXEL)
    .filter((core) => Math.min(core.width, core.height) >= 3 && meanOver(map, core) >= TEXT_LINE)
    .map((core) => toSlant(core, scale))
}

async function textMap(picture: Raster, scale: number): Promise<Raster> {
  const detect = await (network ??= loadNetwork('detector.onnx'))
  const width = Math.ceil(picture.width * scale)
  const height = Math.ceil(picture.height * scale)
  const data = new Uint8Array(width * height)
  for (const rows of spans(height)) {
    for (const columns of spans(width)) {
      const input = new Float32Array(rows.size * columns.size)
      for (let y = 0; y < rows.size; y++) {
        for (let x = 0; x < columns.size; x++) {
          const brightness = sample(picture, (columns.start + x + 0.5) / scale, (rows.start + y + 0.5) / scale)
          input[y * columns.size + x] = (brightness / 255 - 0.45) / 0.226
        }
      }
      const output = await detect({ data: input, dims: [1, 1, rows.size, columns.size] })
      for (let y = rows.from; y < rows.to; y++) {
        for (let x = columns.from; x < columns.to; x++) {
          data[y * width + x] = output.data[(y - rows.start) * columns.size + x - columns.start]! * 255
        }
      }
    }
  }
  return { data, width, height }
}

/** Tiles along one side: each reads `size` pixels from `start`, and is believed between `from` and `to`. */
function spans(length: number): { start: number; size: number; from: number; to: number }[] {
  const count = Math.ceil(length / TILE)
  return Array.from({ length: count }, (_, index) => {
    const from = Math.round((length * index) / count)
    const to = Math.round((length * (index + 1)) / count)
    const start = Math.max(0, from - MARGIN)
    return { start, size: Math.ceil((Math.min(length, to + MARGIN) - start) / 32) * 32, from, to }
  })
}

function meanOver(map: Raster, core: Component): number {
  let sum = 0
  forEachPixel(core, (x, y) => (sum += map.data[y * map.width + x]!))
  return sum / core.area
}

/** The rectangle with the core's own second moments, grown to hold the letters. */
function toSlant(core: Component, scale: number): Slant {
  let [meanX, meanY, xx, yy, xy] = [0, 0, 0, 0, 0]
  forEachPixel(core, (x, y) => {
    meanX += x / core.area
    meanY += y / core.area
  })
  forEachPixel(core, (x, y) => {
    xx += (x - meanX) ** 2 / core.area
    yy += (y - meanY) ** 2 / core.area
    xy += ((x - meanX) * (y - meanY)) / core.area
  })
  // A short word has no direction of its own.
  const angle = Math.hypot(xx - yy, 2 * xy) > 0.7 * (xx + yy) ? Math.atan2(2 * xy, xx - yy) / 2 : 0
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)]
  const along = xx * cos * cos + 2 * xy * cos * sin + yy * sin * sin
  const length = Math.sqrt(12 * along + 1)
  const thickness = Math.sqrt(12 * (xx + yy - along) + 1)
  const growth = (GROWTH * length * thickness) / (length + thickness)
  return {
    centreX: (meanX + 0.5) / scale,
    centreY: (meanY + 0.5) / scale,
    length: (length + growth) / scale,
    thickness: (thickness + growth) / scale,
    angle,
  }
}
