// Whether a picture holds lines of text and how tall they are, from edges alone. It decides how far it may shrink.
import { lumaAt, type Raster } from './raster.ts'

/** Narrow enough that panes and a slight skew do not merge lines. Every second strip is looked at. */
const STRIP = 128
const EDGE_CONTRAST = 24
/** An edge that runs on for more rows than this is a border, not a letter. */
const MAX_LINE_HEIGHT = 64
const MIN_LINE_HEIGHT = 4
/** A word or two cross this many edges in an average row of their line. */
const MIN_MEAN_EDGES = 7
/** Text is parted by blank rows and makes up much of the detail; a texture only does so here and there. */
const MIN_SHARE_OF_EDGES = 0.2
const MIN_LINES = 2

/** For each strip, the edges in each row. Rows come first in the loop, since that is how the pixels lie in memory. */
function edgesByRow({ data, width, height, channels }: Raster): Uint8Array[] {
  const view = new DataView(data.buffer, data.byteOffset, data.length)
  const strips = Array.from({ length: Math.ceil(width / (2 * STRIP)) }, () => new Uint8Array(height + 1))
  const lastRow = new Int32Array(width).fill(-2)
  const firstRow = new Int32Array(width)
  const countEdges = (y: number, left: number): number => {
    let at = (y * width + left) * channels
    let previous = lumaAt(data, at)
    let colour = -1
    let direction = 0
    let edges = 0
    for (let x = left + 1, end = Math.min(width, left + STRIP); x < end; x++) {
      // Most pixels repeat the one before, which one read tells.
      const next = view.getUint32((at += channels) - 1) & 0xffffff
      if (next === colour) continue
      colour = next
      const luma = lumaAt(data, at)
      const step = luma - previous
      previous = luma
      if (step < EDGE_CONTRAST && step > -EDGE_CONTRAST) continue
      if (lastRow[x] !== y - 1) firstRow[x] = y
      lastRow[x] = y
      // A soft edge takes several steps the same way, and counts once.
      if (step * direction <= 0 && y - firstRow[x]! < MAX_LINE_HEIGHT) edges++
      direction = step
    }
    return edges
  }
  for (let y = 0; y < height; y++) {
    for (let strip = 0; strip < strips.length; strip++) strips[strip]![y] = countEdges(y, strip * 2 * STRIP)
  }
  return strips
}

/** The height in pixels, ascender to descender, of the picture's smaller text. Undefined when it shows none. */
export function measureText(raster: Raster): number | undefined {
  const heights: number[] = []
  let [allEdges, textEdges] = [0, 0]
  for (const strip of edgesByRow(raster)) {
    let [rows, sum] = [0, 0]
    for (const count of strip) {
      allEdges += count
      if (count > 0) {
        rows++
        sum += count
        continue
      }
      if (rows >= MIN_LINE_HEIGHT && rows < MAX_LINE_HEIGHT && sum >= rows * MIN_MEAN_EDGES) {
        heights.push(rows)
        textEdges += sum
      }
      rows = sum = 0
    }
  }
  if (heights.length < MIN_LINES || textEdges < allEdges * MIN_SHARE_OF_EDGES) return undefined
  // Not the very smallest: a stretch of a line with no tall letter measures short.
  return heights.sort((a, b) => a - b)[Math.floor(heights.length * 0.3)]
}
