import type { Command } from 'commander'
import type { Attempt } from '../../shared/api/attempt.ts'
import type { HistoryEntry } from '../../shared/api/history.ts'
import { jsonFlag, report, table, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'

export function addHistoryCommands(program: Command): void {
  const history = program.command('history').description('see or delete what was read, and what left this machine')

  history
    .command('list', { isDefault: true })
    .description('list entries, newest first')
    .argument('[words...]', 'show only entries that hold all of these')
    .option('--limit <n>', 'how many', Number, 20)
    .option(...jsonFlag)
    .action(async (words: string[], options: JsonOption & { limit: number }) => {
      const client = await connectToService()
      const { entries } = await client.call('history.list', { query: words.join(' '), limit: options.limit })
      report(options, entries, () => table(entries.map(toRow)) || 'No entries.')
    })

  history
    .command('show')
    .description('show one entry with every attempt')
    .argument('<id>', 'from "history list"', Number)
    .option(...jsonFlag)
    .action(async (id: number, options: JsonOption) => {
      const client = await connectToService()
      report(options, await client.call('history.get', { id }), ({ prompt, text, attempts }) =>
        [prompt, text, table(attempts.map(toAttemptRow))].filter(Boolean).join('\n\n'),
      )
    })

  history
    .command('delete')
    .description('delete an entry and every copy of its images and their readings')
    .argument('<id>', 'from "history list"', Number)
    .option(...jsonFlag)
    .action(async (id: number, options: JsonOption) => {
      await (await connectToService()).call('history.delete', { id })
      report(options, { deleted: id }, () => `Deleted entry ${id}.`)
    })

  history
    .command('clear')
    .description('delete all entries, images and cached readings')
    .option(...jsonFlag)
    .action(async (options: JsonOption) => {
      await (await connectToService()).call('history.clear', {})
      report(options, { cleared: true }, () => 'The history is empty.')
    })
}

function toRow({ id, at, caller, kind, by, images, text }: HistoryEntry): string[] {
  const names = images.map(({ name }) => name).join(', ')
  return [
    String(id),
    new Date(at).toLocaleString(),
    caller,
    kind,
    by?.provider ?? 'failed',
    names,
    text.replaceAll(/\s+/g, ' ').slice(0, 60),
  ]
}

function toAttemptRow({ provider, model, status, latencyMs, local, origin, bytesSent, error }: Attempt): string[] {
  const sent = local ? 'stayed on this machine' : `${Math.round(bytesSent / 1000)} kB to ${origin ?? 'nobody'}`
  return [provider, model, status, `${latencyMs} ms`, sent, error ?? '']
}
