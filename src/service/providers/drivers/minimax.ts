import type { Quota, QuotaWindow } from '../../../shared/api/providers.ts'
import type { SearchSource } from '../../../shared/api/search.ts'
import type { EncodedImage } from '../../images/types.ts'
import { ProviderFailure } from '../failure.ts'
import { requestJson } from './http.ts'
import { Base64 } from './json-body.ts'
import type { Driver, Exchange } from './types.ts'

export interface SearchBody {
  organic?: { link: string; title: string; snippet: string; date?: string }[] | null
}

type Counter = 'total_count' | 'usage_count' | 'remaining_percent' | 'status'
type QuotaRow = { model_name: string; end_time?: number; weekly_end_time?: number } & Partial<
  Record<`current_${'interval' | 'weekly'}_${Counter}`, number>
>

export interface QuotaBody {
  model_remains?: QuotaRow[] | null
  available_amount?: string
}

const UNLIMITED = 3

/** The endpoints of MiniMax's Token Plan. */
export const minimax: Driver = {
  async talk(link, exchange, onText) {
    const { prompt, image } = toPromptAndImage(exchange)
    const body = { prompt, image_url: Base64.dataUrl(image) }
    const { content } = await requestJson<{ content?: string | null }>(link, { path: '/v1/coding_plan/vlm', body })
    onText(content ?? '')
    return {}
  },

  async search(link, q) {
    return toSources(await requestJson(link, { path: '/v1/coding_plan/search', body: { q } }))
  },

  async quota(link) {
    const path = link.key?.startsWith('sk-api-') ? '/account/query_balance' : '/v1/token_plan/remains'
    return toQuota(await requestJson(link, { path }))
  },
}

/** MiniMax takes exactly one image and one prompt. */
export function toPromptAndImage({ messages }: Exchange): { prompt: string; image: EncodedImage } {
  const parts = messages.flatMap((message) => (message.role === 'user' ? message.content : []))
  const image = parts.find((part) => part.type === 'image')?.image
  if (!image) throw new ProviderFailure('bad_input', 'MiniMax answers only questions about an image.')
  return { image, prompt: parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n') }
}

export function toSources({ organic }: SearchBody): SearchSource[] {
  return (organic ?? []).map(({ link, title, snippet, date }) => ({ url: link, title, snippet, publishedAt: date }))
}

export function toQuota({ model_remains: rows, available_amount: balance }: QuotaBody): Quota {
  return {
    windows: (rows ?? []).filter(isInPlan).flatMap((row) => [toWindow(row, 'interval'), toWindow(row, 'weekly')]),
    balance,
  }
}

function isInPlan(row: QuotaRow): boolean {
  const uncounted = !row.current_interval_total_count && !row.current_weekly_total_count
  return !(uncounted && row.current_interval_status === UNLIMITED && row.current_weekly_status === UNLIMITED)
}

function toWindow(row: QuotaRow, span: 'interval' | 'weekly'): QuotaWindow {
  const total = row[`current_${span}_total_count`]
  // Where no percentage comes with it, the count named "usage" is what remains.
  const counted = total ? Math.round((100 * (row[`current_${span}_usage_count`] ?? 0)) / total) : undefined
  const unlimited = span === 'weekly' && row.current_weekly_status === UNLIMITED
  return {
    name: row.model_name,
    period: span === 'weekly' ? 'week' : span,
    remainingPercent: unlimited ? undefined : (row[`current_${span}_remaining_percent`] ?? counted),
    resetsAt: (span === 'weekly' ? row.weekly_end_time : row.end_time) || undefined,
  }
}
