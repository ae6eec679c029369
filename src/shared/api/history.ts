import { z } from 'zod'
import type { Caller } from '../protocol.ts'
import type { Answerer, Attempt } from './attempt.ts'
import type { StoredImage } from './images.ts'
import { method } from './method.ts'

export interface HistoryEntry {
  id: number
  at: number
  caller: Caller
  kind: 'describe' | 'ocr' | 'chat' | 'search' | 'route' | 'test'
  images: StoredImage[]
  /** The question or query; empty for a general reading. */
  prompt: string
  /** The answer, or the error when `by` is absent. Lists carry an excerpt. */
  text: string
  by?: Answerer
  attempts: Attempt[]
  totalMs: number
}

export interface HistoryPage {
  entries: HistoryEntry[]
  /** Pass as `before` for the next page; absent on the last. */
  next?: number
}

/** One provider's calls on one local day (`YYYY-MM-DD`). */
export interface UsageDay {
  day: string
  provider: string
  calls: number
  failures: number
  /** Of the calls that succeeded. */
  meanLatencyMs: number
  tokens: number
  bytesSent: number
}

export const historyMethods = {
  /** Newest first. Every word of `query` must occur in the text, the question or an image's name. */
  'history.list': method<HistoryPage>()(
    z.object({
      query: z.string().max(200).optional(),
      before: z.int().optional(),
      limit: z.int().min(1).max(500).default(50),
    }),
  ),
  'history.get': method<HistoryEntry>()(z.object({ id: z.int() })),
  /** Also removes the entry's images, with their thumbnails, crops and other readings. */
  'history.delete': method<null>()(z.object({ id: z.int() })),
  'history.clear': method<null>()(z.object({})),
  'history.usage': method<UsageDay[]>()(z.object({ days: z.int().min(1).max(366).default(14) })),
}
