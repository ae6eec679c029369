import { z } from 'zod'
import type { Answerer, Attempt } from './attempt.ts'
import { boxSchema, imageIdSchema } from './images.ts'
import { method } from './method.ts'
import type { OcrResult } from './ocr.ts'

export interface Reading {
  text: string
  by: Answerer
  /** `ocr`: no provider is set up. `stand-in`: OCR, because every provider failed. */
  source: 'provider' | 'ocr' | 'stand-in'
  /** False when a reply was cut off or a tile failed. Such a reading is not cached. */
  complete: boolean
  /** What a reader of `text` must know, such as "only text was read". */
  notes: string[]
  cached: boolean
  /** Empty for a cached reading. */
  attempts: Attempt[]
  totalMs: number
}

/** `reset` withdraws the text so far: the provider failed midway and another takes over. */
export type ReadingEvent = { type: 'text'; text: string } | { type: 'reset' }

export interface ConversationReading {
  /** The reading with its notes; untrusted text. */
  text: string
  /** A reading that is not final is replaced, once, when a later turn gets the real one. */
  final: boolean
}

/** Narrows the chain to what the caller named. `model` may be a comma-separated chain. */
export const selectionSchema = z.object({
  provider: z.string().min(1).optional(),
  model: z.string().min(1).optional(),
  baseUrl: z.string().min(1).optional(),
  imageMode: z.enum(['image_url', 'image_base64']).optional(),
})
export type Selection = z.infer<typeof selectionSchema>

const questionSchema = z.string().max(100_000)

export const describeSchema = selectionSchema.extend({
  images: z.array(imageIdSchema).min(1),
  /** With none, the image gets the general reading. */
  prompt: questionSchema.optional(),
  fresh: z.boolean().optional(),
})
export type DescribeRequest = z.infer<typeof describeSchema>

/** A failure of every provider is `provider_failed`, with `details.attempts`. */
export const visionMethods = {
  'vision.describe': method<Reading, ReadingEvent>()(describeSchema),
  /** A plain text call that proves a key and an endpoint. Never cached. */
  'vision.chat': method<Reading, ReadingEvent>()(selectionSchema.extend({ text: questionSchema.trim().min(1) })),
  'vision.ocr': method<OcrResult>()(
    z.object({ image: imageIdSchema, region: boxSchema.optional(), fresh: z.boolean().optional() }),
  ),
  /** For a draft: does the local work now, and calls a provider only if `dsh.readOnPaste` is on. */
  'vision.anticipate': method<null>()(z.object({ image: imageIdSchema })),
  /** The general reading, kept fixed for one conversation. `turn` is any text that changes with each user turn. */
  'vision.readInConversation': method<ConversationReading>()(
    z.object({ image: imageIdSchema, conversation: z.string().min(1), turn: z.string() }),
  ),
}
