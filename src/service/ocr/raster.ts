import type { Box } from '../../shared/api/images.ts'

/** One byte a pixel, row by row. */
export interface Raster {
  data: Uint8Array
  width: number
  height: number
}

/** In a line that is scaled to full contrast, ink starts here. */
export const INKED = 70

export const right = (box: Box): number => box.x + box.width
export const bottom = (box: Box): number => box.y + box.height
export const middle = (box: Box): number => box.y + box.height / 2

/** Negative when the boxes are apart, and then the gap between them. */
export const overlapX = (a: Box, b: Box): number => Math.min(right(a), right(b)) - Math.max(a.x, b.x)
export const overlapY = (a: Box, b: Box): number => Math.min(bottom(a), bottom(b)) - Math.max(a.y, b.y)

export function union(boxes: Box[]): Box {
  let [x, y, x1, y1] = [Infinity, Infinity, -Infinity, -Infinity]
  for (const box of boxes) {
    x = Math.min(x, box.x)
    y = Math.min(y, box.y)
    x1 = Math.max(x1, right(box))
    y1 = Math.max(y1, bottom(box))
  }
  return { x, y, width: x1 - x, height: y1 - y }
}

export function quantile(values: ArrayLike<number>, share: number): number {
  return Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(values.length * share))] ?? 0
}

export const median = (values: ArrayLike<number>): number => quantile(values, 0.5)

/** The brightness between pixel centres; the border repeats outwards. */
export function sample({ data, width, height }: Raster, x: number, y: number): number {
  const cx = Math.max(0, Math.min(width - 1, x - 0.5))
  const cy = Math.max(0, Math.min(height - 1, y - 0.5))
  const fx = cx - Math.floor(cx)
  const fy = cy - Math.floor(cy)
  const at = Math.floor(cy) * width + Math.floor(cx)
  const next = fx > 0 ? 1 : 0
  const below = fy > 0 ? at + width : at
  return (
    (data[at]! * (1 - fx) + data[at + next]! * fx) * (1 - fy) +
    (data[below]! * (1 - fx) + data[below + next]! * fx) * fy
  )
}

export function crop(picture: Raster, { x, y, width, height }: Box): Raster {
  if (width === picture.width && height === picture.height) return picture
  const data = new Uint8Array(width * height)
  for (let row = 0; row < height; row++) {
    const from = (y + row) * picture.width + x
    data.set(picture.data.subarray(from, from + width), row * width)
  }
  return { data, width, height }
}

/** Each pixel is the mean of a few from its block. */
export function shrink({ data, width, height }: Raster, factor: number): Raster {
  const size = { width: Math.floor(width / factor), height: Math.floor(height / factor) }
  const small = new Uint8Array(size.width * size.height)
  const half = factor >> 1
  for (let y = 0; y < size.height; y++) {
    for (let x = 0; x < size.width; x++) {
      const at = (y * factor + (half >> 1)) * width + x * factor + (half >> 1)
      small[y * size.width + x] =
        (data[at]! + data[at + half]! + data[at + half * width]! + data[at + half * width + half]!) >> 2
    }
  }
  return { data: small, ...size }
}
