import sharp, { type Sharp } from 'sharp'
import type { Size } from './types.ts'

/** Decoded 8-bit sRGB pixels, row by row, with no padding. */
export interface Raster extends Size {
  data: Buffer
  /** RGB or RGBA. */
  channels: 3 | 4
}

export async function toRaster(image: Sharp): Promise<Raster> {
  const { data, info } = await image.toColourspace('srgb').raw().toBuffer({ resolveWithObject: true })
  return { data, width: info.width, height: info.height, channels: info.channels as 3 | 4 }
}

export function toSharp({ data, width, height, channels }: Raster): Sharp {
  return sharp(data, { raw: { width, height, channels } })
}

/** Brightness from 0 to 255 of the pixel that starts at byte `at`. */
export function lumaAt(data: Uint8Array, at: number): number {
  return (data[at]! * 77 + data[at + 1]! * 150 + data[at + 2]! * 29) >> 8
}
