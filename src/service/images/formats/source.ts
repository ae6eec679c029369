import sharp, { type Sharp, type SharpOptions } from 'sharp'
import type { ImageInfo } from '../../../shared/api/images.ts'
import { CompanionError } from '../../../shared/errors.ts'
import { MAX_IMAGE_PIXELS } from '../../../shared/limits.ts'
import type { ImageFile, Size } from '../types.ts'

/** An identified file whose pixels are not decoded yet. */
export interface Source {
  file: ImageFile
  info: ImageInfo
  hasAlpha: boolean
  /** How many of `info.frames` can be opened. */
  readableFrames: number
  /** Upright, sRGB and free of metadata, as the file is: a viewer could take its pixels at face value. */
  plain: boolean
  /** One frame, upright. sharp converts it to 8-bit sRGB on output. */
  open(frame?: number): Promise<Sharp>
}

/** Cameras and editors write files that draw warnings and show well, so only errors and truncation fail. */
export const inputOptions: SharpOptions = { autoOrient: true, failOn: 'error', limitInputPixels: MAX_IMAGE_PIXELS }

export function assertPixelCount(name: string, { width, height }: Size): void {
  if (width * height <= MAX_IMAGE_PIXELS) return
  throw new CompanionError(
    'image_too_large',
    `${name} is ${width}x${height} pixels, over the limit of ${MAX_IMAGE_PIXELS / 1e6} megapixels an image.`,
  )
}

export function fromRgba({ data, width, height }: Size & { data: Uint8Array | Uint8ClampedArray }): Sharp {
  return sharp(data, { raw: { width, height, channels: 4 } })
}

export function asBuffer(data: Uint8Array): Buffer {
  return Buffer.from(data.buffer, data.byteOffset, data.length)
}

/** Whether the file's pixels may carry compression noise. */
export function isLossy({ info, file }: Source): boolean {
  const losslessWebp = info.format === 'webp' && asBuffer(file.data).subarray(0, 4096).includes('VP8L')
  return ['jpeg', 'webp', 'avif', 'heic'].includes(info.format) && !losslessWebp
}
