import type { Box, ImageInfo } from '../../shared/api/images.ts'

export type Size = Pick<Box, 'width' | 'height'>

/** A file as the user gave it. Errors about it carry its name. */
export interface ImageFile {
  name: string
  data: Uint8Array
}

/** A stored file goes to a worker by its path, which spares the service from reading and copying it. */
export type ImageInput = ImageFile | { name: string; path: string }

/** What one provider accepts. */
export interface ImageLimits {
  minSide: number
  maxSide: number
  /** The most pixels that its models look at without shrinking. */
  maxPixels: number
  /** Before base64. */
  maxBytes: number
}

/** Upright, sRGB, opaque and free of metadata. */
export interface EncodedImage {
  data: Uint8Array
  mediaType: 'image/png' | 'image/jpeg'
  width: number
  height: number
}

export interface Piece extends EncodedImage {
  /** The part of the original that it shows. */
  region: Box
}

export interface PreparedImage {
  /** `whole`: one piece. `tiles`: parts in reading order, read one by one. `frames`: frames or pages, read together. */
  layout: 'whole' | 'tiles' | 'frames'
  pieces: Piece[]
  /** What lies past the cap on tiles; OCR reads it. */
  rest?: Box
  /** What the reader of the result must know, such as "4 of 30 frames were read". */
  notes: string[]
}

/** Decoding and encoding, outside the service's process. */
export interface ImageEngine {
  /** Identifies a file by content and refuses one that is empty, no image, or over the limits. */
  inspect(file: ImageFile, signal?: AbortSignal): Promise<ImageInfo>
  /** Fails with `image_damaged` on a truncated file. */
  prepare(file: ImageInput, limits: ImageLimits, maxTiles: number, signal?: AbortSignal): Promise<PreparedImage>
  /** Gives the image back as it is when it already fits. */
  fit(image: EncodedImage, limits: ImageLimits, signal?: AbortSignal): Promise<EncodedImage>
  /** One picture of the whole image that a browser or a model can show, within `limits`. */
  render(file: ImageInput, limits: ImageLimits, signal?: AbortSignal): Promise<EncodedImage>
}
