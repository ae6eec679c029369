import { ProviderFailure } from '../failure.ts'
import { requestJson } from './http.ts'
import type { Driver } from './types.ts'

interface Page {
  results?: { url: string; title: string; content: string; publishedDate?: string | null }[]
  unresponsive_engines?: unknown[]
}

/** A SearXNG instance. Its key, if it has one, is `user:password` for basic authentication, or a bearer token. */
export const searxng: Driver = {
  async search(link, q) {
    const basic = link.key?.includes(':') ? btoa(link.key) : ''
    link.core.redactor.add(basic)
    const headers = basic ? { authorization: `Basic ${basic}` } : undefined
    const page = await requestJson<Page>(link, { path: '/search', query: { q, format: 'json' }, headers }).catch(
      explainRefusal,
    )
    if (!page.results) throw new ProviderFailure('wrong_address', 'The reply holds no list of results.')
    if (page.results.length === 0 && page.unresponsive_engines?.length) {
      throw new ProviderFailure('server', 'The search engines behind SearXNG did not answer it.')
    }
    return page.results.map(({ url, title, content, publishedDate }) => ({
      url,
      title,
      snippet: content,
      publishedAt: publishedDate ?? undefined,
    }))
  },
}

function explainRefusal(error: unknown): never {
  if (!(error instanceof ProviderFailure && error.message.includes('(HTTP 403)'))) throw error
  throw new ProviderFailure(
    'wrong_address',
    'SearXNG refused to answer in JSON (HTTP 403). Add "json" to search.formats in its settings.yml.',
  )
}
