import { MAX_IMAGE_BYTES } from '../../../shared/limits.ts'
import type { ImageLimits, ImageRef } from '../dsh.ts'

/** Enough for a 108-megapixel photo, and below our own limit, since dsh decodes the whole image in its process. */
const MAX_PASTED_PIXELS = 120_000_000
const MAX_PASTED_SIDE = 65_535

export function raised(limits: ImageLimits): ImageLimits {
  return Object.freeze({
    ...limits,
    // The cap on a whole message stays: dsh refuses to start if that outgrows its cap on requests.
    maxImageBytes: Math.max(limits.maxImageBytes, Math.min(MAX_IMAGE_BYTES, limits.maxMessageImageBytes)),
    maxImagePixels: Math.max(limits.maxImagePixels, MAX_PASTED_PIXELS),
    maxImageDimension: Math.max(limits.maxImageDimension, MAX_PASTED_SIDE),
  })
}

export function exceeds({ width, height, bytes }: ImageRef, limits: ImageLimits): boolean {
  return (
    bytes > limits.maxImageBytes ||
    width * height > limits.maxImagePixels ||
    Math.max(width, height) > limits.maxImageDimension
  )
}
