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

function edgesByRow({ data, width, height, channels }: Raster, left: number): Uint8Array {
  const span = Math.min(STRIP, width - left)
  const edges = new Uint8Array(height + 1)
  const lastRow = new Int32Array(span).fill(-2)
  const firstRow = new Int32Array(span)
  for (let y = 0; y < height; y++) {
    let at = (y * width + left) * channels
    let previous = lumaAt(data, at)
    let direction = 0
    for (let x = 1; x < span; x++) {
      const luma = lumaAt(data, (at += channels))
      const step = luma - previous
      previous = luma
      if (step < EDGE_CONTRAST && step > -EDGE_CONTRAST) continue
      if (lastRow[x] !== y - 1) firstRow[x] = y
      lastRow[x] = y
      // A soft edge takes several steps the same way, and counts once.
      if (step * direction <= 0 && y - firstRow[x]! < MAX_LINE_HEIGHT) edges[y]!++
      direction = step
    }
  }
  return edges
}

/** The height in pixels, ascender to descender, of the picture's smaller text. Undefined when it shows none. */
export function measureText(raster: Raster): number | undefined {
  const heights: number[] = []
  let [allEdges, textEdges] = [0, 0]
  for (let left = 0; left < raster.width; left += 2 * STRIP) {
    let [rows, sum] = [0, 0]
    for (const count of edgesByRow(raster, left)) {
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
