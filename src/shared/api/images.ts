import { z } from 'zod'

/** A rectangle in the pixels of the upright original. */
export interface Box {
  x: number
  y: number
  width: number
  height: number
}

export interface ImageInfo {
  format: string
  /** After rotation by EXIF. */
  width: number
  height: number
  frames: number
}

export interface StoredImage extends ImageInfo {
  /** The SHA-256 of the file, in hex. */
  id: string
  name: string
  bytes: number
}

export type ImageView = 'original' | 'preview' | 'thumbnail'

export const boxSchema = z.object({
  x: z.int().min(0),
  y: z.int().min(0),
  width: z.int().min(1),
  height: z.int().min(1),
})

/** An image sent earlier with `POST /v1/images`: its id, or at least the first 8 digits of it. */
export const imageIdSchema = z.string().regex(/^[0-9a-f]{8,64}$/, 'Expected an image id')
