import { z } from 'zod'
import type { Answerer, Attempt } from './attempt.ts'
import { method } from './method.ts'

/** Untrusted text. `url` is always http or https. */
export interface SearchSource {
  url: string
  title: string
  snippet: string
  /** As the provider gives it. */
  publishedAt?: string
}

export interface SearchResult {
  sources: SearchSource[]
  by: Answerer
  cached: boolean
  /** Empty for a cached result. */
  attempts: Attempt[]
  totalMs: number
}

const searchSchema = z.object({
  query: z.string().trim().min(1).max(2000),
  limit: z.int().min(1).max(50).default(10),
  provider: z.string().min(1).optional(),
  fresh: z.boolean().optional(),
})
export type SearchRequest = z.infer<typeof searchSchema>

export const searchMethods = {
  /** Fails with `no_provider`, `local_only`, or `provider_failed` with `details.attempts`. */
  'search.query': method<SearchResult>()(searchSchema),
}
