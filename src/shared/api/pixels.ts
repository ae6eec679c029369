import { z } from 'zod'
import type { Answerer } from './attempt.ts'
import { boxSchema, imageIdSchema, type Box, type StoredImage } from './images.ts'
import { method } from './method.ts'

export interface Match {
  box: Box
  /** The line of text that holds the match, or the model's name for it; untrusted text. */
  label: string
}

export interface Located {
  /** Best first; empty when nothing was found. */
  matches: Match[]
  by: Answerer
  notes: string[]
}

export interface Cropped {
  image: StoredImage
  /** What was cut out: the region that was asked for, clipped to the original. */
  region: Box
  zoom: number
  /** The file in the app's folder. Absent while history is off. */
  path?: string
}

export interface ChangedRegion extends Box {
  changedPixels: number
}

export interface Comparison {
  /** Of the area that holds both images, laid over each other at their top left corners. */
  width: number
  height: number
  changedPixels: number
  /** From 0 to 1. */
  changedShare: number
  /** Most changed first. */
  regions: ChangedRegion[]
  /** Absent when nothing changed. */
  heatMap?: { image: StoredImage; path?: string }
  notes: string[]
}

export interface Colors {
  /** Most frequent first. `hex` is `#rrggbb` in sRGB, or `#rrggbbaa` when not opaque; `share` is from 0 to 1. */
  dominant: { hex: string; share: number }[]
  /** In the order asked. */
  points: { x: number; y: number; hex: string }[]
}

/** The headers of a reply to `POST /v1/images/preview` that give the upright original's shape. */
export type PreviewHeader = 'x-image-width' | 'x-image-height' | 'x-image-frames'

export const locateSchema = z.object({
  image: imageIdSchema,
  /** Text as it appears in the image, or a description of a thing. */
  target: z.string().trim().min(1).max(1000),
  /** `text` asks only OCR, `object` only a provider; `auto` asks a provider when OCR finds no such text. */
  kind: z.enum(['auto', 'text', 'object']).default('auto'),
  provider: z.string().min(1).optional(),
})

export const cropSchema = z.object({
  image: imageIdSchema,
  /** With none, the whole image is zoomed. */
  region: boxSchema.optional(),
  zoom: z.number().min(0.01).max(16).default(1),
})

export const compareSchema = z.object({
  before: imageIdSchema,
  after: imageIdSchema,
  /** A pixel counts as changed when a channel differs by more than this. The default is 0, or 24 with a lossy file. */
  tolerance: z.int().min(0).max(255).optional(),
})

export const colorsSchema = z.object({
  image: imageIdSchema,
  /** Limits the dominant colours to this part. */
  region: boxSchema.optional(),
  count: z.int().min(1).max(64).default(8),
  points: z
    .array(boxSchema.pick({ x: true, y: true }))
    .max(100)
    .default([]),
})

export const pixelMethods = {
  /** Downloads an http(s) URL into the store. Set `typedByUser` only when no model chose it: it may then be private. */
  'images.fetch': method<StoredImage>()(
    z.object({ url: z.string().min(1).max(8192), typedByUser: z.boolean().optional() }),
  ),
  'pixels.locate': method<Located>()(locateSchema),
  'pixels.crop': method<Cropped>()(cropSchema),
  'pixels.compare': method<Comparison>()(compareSchema),
  'pixels.colors': method<Colors>()(colorsSchema),
}
