// Cuts a line out of the picture and brings it to the size and contrast that a network expects.
import type { Box } from '../../shared/api/images.ts'
import { bottom, INKED, median, right, type Raster } from './raster.ts'
import { eraseUnderline } from './underline.ts'

/** A line as ink from 0 (none) to 255, whatever its colours were. Measures are in the picture's pixels. */
export interface InkLine {
  ink: Raster
  /** Where `ink` lies in the picture. */
  box: Box
  /** Rows from the top of `ink`. */
  baseline: number
  /** From the baseline to the top of tall letters. */
  ascent: number
}

const SAME_SHADE = 12

/** `usualAscent` sizes a line that has only low marks, such as `---`. */
export function cutLine(picture: Raster, around: Box, usualAscent: number): InkLine {
  const x = Math.max(0, around.x - 1)
  const y = Math.max(0, around.y)
  const width = Math.min(picture.width, right(around) + 1) - x
  const height = Math.min(picture.height, bottom(around)) - y
  const paper = paperUnder(picture, { x, y, width, height })
  const data = new Uint8Array(width * height)
  let darkest = 1
  for (let row = 0; row < height; row++) {
    const from = (y + row) * picture.width + x
    for (let column = 0; column < width; column++) {
      const ink = (data[row * width + column] = Math.abs(picture.data[from + column]! - paper[column]!))
      if (ink > darkest) darkest = ink
    }
  }

  for (let at = 0; at < data.length; at++) data[at] = (data[at]! * 255) / darkest
  eraseUnderline({ data, width, height })

  const profile = new Float32Array(height + 2)
  let [top, end] = [height, 0]
  for (let row = 0; row < height; row++) {
    for (let at = row * width; at < (row + 1) * width; at++) {
      profile[row]! += data[at]!
      if (data[at]! < INKED) continue
      top = Math.min(top, row)
      end = row + 1
    }
  }
  const line = { ink: { data, width, height }, box: { x, y, width, height } }
  if (end - top < usualAscent * 0.55)
    return { ...line, baseline: (top + end) / 2 + usualAscent * 0.4, ascent: usualAscent }

  // Most letters stand on the baseline, so the amount of ink falls most steeply there.
  const fall = (row: number): number =>
    profile[row - 1]! + profile[Math.max(0, row - 2)]! / 2 - profile[row]! - profile[row + 1]! / 2
  let baseline = end
  for (let row = end - 1; row >= top + (end - top) * 0.66; row--) if (fall(row) > fall(baseline)) baseline = row
  return { ...line, baseline, ascent: baseline - top }
}

/** The background of each column: the line's own, or that of a selection or a badge that covers part of it. */
function paperUnder({ data, width, height }: Raster, box: Box): Uint8Array {
  const counts = new Uint32Array(256)
  const rowAt = (y: number): Uint8Array =>
    data.subarray(Math.max(0, Math.min(height - 1, y)) * width + box.x).subarray(0, box.width)
  for (let row = Math.max(0, box.y - 1); row <= Math.min(height - 1, bottom(box)); row++) {
    const weight = row < box.y || row === bottom(box) ? 2 + (box.height >> 1) : 1
    for (let at = row * width + box.x; at < row * width + right(box); at++) counts[data[at]!]! += weight
  }
  const near = (shade: number): number => counts[shade]! * 2 + (counts[shade - 1] ?? 0) + (counts[shade + 1] ?? 0)
  let usual = 0
  for (let shade = 1; shade < 256; shade++) if (near(shade) > near(usual)) usual = shade

  const paper = new Uint8Array(box.width).fill(usual)
  const fill = (top: Uint8Array, end: Uint8Array, shortest: number, leastShown: number, gap: number): void => {
    const covers = (column: number): boolean =>
      Math.abs(top[column]! - usual) > SAME_SHADE && Math.abs(top[column]! - end[column]!) <= SAME_SHADE
    for (let start = 0, stop = 0; start < box.width; stop = start = Math.max(start + 1, stop)) {
      if (!covers(start)) continue
      let covered = 0
      for (let column = start; column < box.width && column <= stop + gap; column++) {
        if (!covers(column) || Math.abs(top[column]! - top[start]!) > SAME_SHADE) continue
        stop = column + 1
        covered++
      }
      if (stop - start < box.height * shortest || covered < (stop - start) * 0.75) {
        stop = start
        continue
      }
      const shade = median(top.subarray(start, stop))
      // A border above and below is no background.
      let shown = 0
      for (let row = box.y; row < bottom(box); row++) {
        for (let column = start; column < stop; column++) {
          if (Math.abs(data[row * width + box.x + column]! - shade) <= SAME_SHADE) shown++
        }
      }
      if (shown > (stop - start) * box.height * leastShown) paper.fill(shade, start, stop)
    }
  }
  fill(rowAt(box.y - 1), rowAt(bottom(box)), 0.6, 0.4, 0)
  // A selection that fits its letters tightly is itself the top of the line.
  if (box.height > 8) for (const row of [box.y, box.y + 1]) fill(rowAt(row), rowAt(row), 1.5, 0.5, box.height / 4)
  return paper
}

/** The part `window` of `ink`, scaled to `width` by `height`. Outside `ink` there is no ink. */
export function resample(ink: Raster, window: Box, width: number, height: number): Float32Array {
  const tall = new Float32Array(ink.width * height)
  const from = Math.max(0, Math.floor(window.x - window.width / width) - 2)
  const to = Math.min(ink.width, Math.ceil(right(window) + window.width / width) + 2)
  forEachTap(window.y, window.height, height, ink.height, (target, source, weight) => {
    for (let x = from; x < to; x++) tall[target * ink.width + x]! += (ink.data[source * ink.width + x]! * weight) / 255
  })
  const scaled = new Float32Array(width * height)
  forEachTap(window.x, window.width, width, ink.width, (target, source, weight) => {
    for (let y = 0; y < height; y++) scaled[y * width + target]! += tall[y * ink.width + source]! * weight
  })
  return scaled
}

/** A triangle filter that widens when it shrinks, so that thin strokes are not skipped. */
function forEachTap(
  start: number,
  length: number,
  count: number,
  limit: number,
  visit: (target: number, source: number, weight: number) => void,
): void {
  const step = length / count
  const reach = Math.max(1, step * 0.8)
  for (let target = 0; target < count; target++) {
    const centre = start + (target + 0.5) * step - 0.5
    const [first, last] = [Math.ceil(centre - reach), Math.floor(centre + reach)]
    let total = 0
    for (let source = first; source <= last; source++) total += reach - Math.abs(source - centre)
    for (let source = Math.max(0, first); source <= Math.min(limit - 1, last); source++) {
      visit(target, source, (reach - Math.abs(source - centre)) / total)
    }
  }
}
