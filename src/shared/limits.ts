import { CompanionError } from './errors.ts'

export const MAX_IMAGE_BYTES = 100_000_000
export const MAX_IMAGE_PIXELS = 210_000_000
export const MAX_IMAGES_PER_CALL = 20
export const MAX_JSON_BYTES = 32_000_000

export function imageTooLarge(name: string): CompanionError {
  return new CompanionError('image_too_large', `${name} is over the limit of ${MAX_IMAGE_BYTES / 1e6} MB an image.`)
}

/** Refuses by size alone, so that callers can ask before they read a byte. */
export function assertImageSize(bytes: number, name: string): void {
  if (bytes > MAX_IMAGE_BYTES) throw imageTooLarge(name)
}

export function assertImageCount(count: number): void {
  if (count > MAX_IMAGES_PER_CALL) {
    throw new CompanionError('invalid_request', `${count} images are over the limit of ${MAX_IMAGES_PER_CALL} a call.`)
  }
}

/** Digits of an image's id that models see and quote back. */
export const SHORT_ID_LENGTH = 12
