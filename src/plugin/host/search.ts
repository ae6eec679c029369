import type { SearchSource } from '../../shared/api/search.ts'
import { hasCode, messageOf } from '../../shared/errors.ts'
import { untrustedBlock } from '../../shared/untrusted.ts'
import type { SearchAnswer, Services } from './dsh.ts'
import type { Host } from './host.ts'
import { SERVICE_DOWN } from './images/stand-in.ts'
import { override, unwrapped } from './override.ts'

type Search = Services['web']['search']

const MOST_RESULTS = 50
/** How dsh reports a pin to the provider of dsh-mmx, or to us, since neither is registered. */
const PINNED_TO_US = /provider "(mmx-search|dsh-companion)" is not registered/

/**
 * Serves dsh's `web_search` by wrapping the search itself. A registered provider would need a pin in the user's
 * files, or else make dsh's choice ambiguous, and would get no turn when dsh's own fails.
 */
export function serveSearch(host: Host): void {
  const ours: Search = async ({ query, maxResults }, signal) => {
    const limit = maxResults && Math.min(maxResults, MOST_RESULTS)
    try {
      const { sources, by } = await host.client.call('search.query', { query, limit }, { signal })
      return toAnswer(sources, by.provider)
    } catch (error) {
      signal?.throwIfAborted()
      const cause = hasCode(error, 'service_down') ? `${SERVICE_DOWN}.` : untrustedBlock('an error', messageOf(error))
      throw new Error(`dsh-companion could not search. ${cause}`)
    }
  }

  const withFallback =
    (own: Search): Search =>
    async (request, signal) => {
      if (host.settings.webSearch === 'always') return ours(request, signal)
      try {
        return await own(request, signal)
      } catch (ownError) {
        if (PINNED_TO_US.test(messageOf(ownError))) return ours(request, signal)
        if (signal?.aborted || !host.settings.canSearch) throw ownError
        return ours(request, signal).catch((error: unknown) => {
          signal?.throwIfAborted()
          throw new Error(`${messageOf(ownError)}\n${messageOf(error)}`)
        })
      }
    }

  host.run({
    feature: 'search',
    needs: ['web'],
    wanted: ({ served, webSearch }) => served && webSearch !== 'off',
    start: ({ web }, keep) => keep(override(web, 'search', (own) => withFallback(own.bind(unwrapped(web))))),
  })
}

/** dsh prints `sources` as they are, so they carry addresses only, and all that the pages say is in the block. */
function toAnswer(sources: SearchSource[], provider: string): SearchAnswer {
  const found = sources.map(({ title, url, publishedAt, snippet }) =>
    [title, url, publishedAt, snippet].filter(Boolean).join('\n'),
  )
  return {
    content: found.length > 0 ? untrustedBlock(`web search by ${provider}`, found.join('\n\n')) : undefined,
    sources: sources.map(({ url }) => ({ url: new URL(url).href })),
    truncated: false,
  }
}
