import type { Box } from '../../shared/api/images.ts'
import { CompanionError } from '../../shared/errors.ts'
import type { ImageLimits, Size } from './types.ts'

export function wholeOf({ width, height }: Size): Box {
  return { x: 0, y: 0, width, height }
}

/** The part of `region` inside the image. Refuses a region that has none. */
export function clipRegion({ x, y, width, height }: Box, image: Size, name: string): Box {
  if (x >= image.width || y >= image.height) {
    throw new CompanionError(
      'invalid_request',
      `${x},${y} is outside ${name}, which is ${image.width}x${image.height}.`,
    )
  }
  return { x, y, width: Math.min(width, image.width - x), height: Math.min(height, image.height - y) }
}

export function scaleSize({ width, height }: Size, scale: number): Size {
  // Rounded down, so that a limit holds; the epsilon keeps an exact fit exact.
  const side = (length: number): number => Math.max(1, Math.floor(length * scale + 1e-6))
  return { width: side(width), height: side(height) }
}

/** The largest scale that the limits allow, which is above 1 for a small image. */
export function largestScale({ width, height }: Size, limits: Pick<ImageLimits, 'maxSide' | 'maxPixels'>): number {
  return Math.min(limits.maxSide / Math.max(width, height), Math.sqrt(limits.maxPixels / (width * height)))
}

/** The size nearest to `size` within the limits. A sliver is stretched, which keeps relative coordinates true. */
export function sizeWithin(size: Size, limits: ImageLimits): Size {
  const wanted = Math.max(1, limits.minSide / Math.min(size.width, size.height))
  const { width, height } = scaleSize(size, Math.min(wanted, largestScale(size, limits)))
  return { width: Math.max(width, limits.minSide), height: Math.max(height, limits.minSide) }
}

export function sameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height
}
