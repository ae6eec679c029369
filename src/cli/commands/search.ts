import type { Command } from 'commander'
import type { SearchSource } from '../../shared/api/search.ts'
import { jsonFlag, printNote, report, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'

interface SearchOptions extends JsonOption {
  limit?: number
  provider?: string
  fresh?: boolean
}

export function addSearchCommands(program: Command): void {
  program
    .command('search')
    .description('search the web through MiniMax or SearXNG')
    .argument('<query...>')
    .option('--limit <n>', 'at most this many results (default: 10)', Number)
    .option('--provider <id>', 'ask only this provider')
    .option('--fresh', 'search again instead of using the cache')
    .option(...jsonFlag)
    .action(async (words: string[], { limit, provider, fresh, ...options }: SearchOptions) => {
      const client = await connectToService()
      const { sources, by, cached } = await client.call('search.query', {
        query: words.join(' '),
        limit,
        provider,
        fresh,
      })
      report(options, { sources }, () => sources.map(toParagraph).join('\n\n') || 'No results.')
      if (!options.json) printNote(`Answered by ${by.provider}${cached ? ', from the cache' : ''}.`)
    })
}

function toParagraph({ url, title, snippet, publishedAt }: SearchSource, index: number): string {
  return [`${index + 1}. ${title}${publishedAt ? ` (${publishedAt})` : ''}`, url, snippet].filter(Boolean).join('\n   ')
}
