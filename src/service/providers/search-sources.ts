import type { SearchSource } from '../../shared/api/search.ts'
import type { Trial } from './chain/trial.ts'

export interface Found {
  sources: SearchSource[]
  /** For the history. */
  text: string
}

const LONGEST = { title: 300, snippet: 2000, date: 40 }

/** One search at one provider. What it returns is tidied: web addresses only, each once, and no endless text. */
export function findSources(trial: Trial, query: string): Promise<Found> {
  return trial.send({ pixels: 0, bytes: Buffer.byteLength(query) }, async (link) => {
    // Keys are hidden before the cut, which could leave half of one.
    const tidy = (text: unknown, length: number): string =>
      typeof text === 'string'
        ? link.core.redactor.clean(text).replaceAll(/\s+/g, ' ').trim().slice(0, length).toWellFormed()
        : ''
    const byUrl = new Map<string, SearchSource>()
    for (const { url, title, snippet, publishedAt } of (await trial.provider.driver.search?.(link, query)) ?? []) {
      if (!/^https?:\/\/\S+$/i.test(url) || byUrl.has(url)) continue
      byUrl.set(url, {
        url,
        title: tidy(title, LONGEST.title) || url,
        snippet: tidy(snippet, LONGEST.snippet),
        publishedAt: tidy(publishedAt, LONGEST.date) || undefined,
      })
    }
    const sources = [...byUrl.values()]
    return { sources, text: sources.map(({ title, url }) => `${title}\n${url}`).join('\n\n') }
  })
}
