import type { Command } from 'commander'
import { CompanionError, hasCode } from '../../shared/errors.ts'
import { valueAt } from '../../shared/value-at.ts'
import { jsonFlag, report, table, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'

const KEY_HELP = 'a dotted name, such as history.enabled'

export function addConfigCommands(program: Command): void {
  const config = program.command('config').description('show or change settings; changes apply at once')

  config
    .command('list')
    .description('show every setting')
    .option(...jsonFlag)
    .action(async (options: JsonOption) => {
      const client = await connectToService()
      report(options, await client.call('settings.get', {}), (settings) => table(flatten(settings, [])))
    })

  config
    .command('get')
    .description('show one setting')
    .argument('<key>', KEY_HELP)
    .option(...jsonFlag)
    .action(async (key: string, options: JsonOption) => {
      const client = await connectToService()
      const value = valueAt(await client.call('settings.get', {}), key.split('.'))
      if (value === undefined) throw new CompanionError('invalid_request', `"${key}" is no setting, or is not set.`)
      report(options, value, show)
    })

  config
    .command('set')
    .description('change one setting')
    .argument('<key>', KEY_HELP)
    .argument('<value>', 'text, a number, true, false or JSON')
    .option(...jsonFlag)
    .action(async (key: string, text: string, options: JsonOption) => {
      const client = await connectToService()
      const set = (value: unknown): Promise<unknown> => client.call('settings.set', { key, value })
      const value = parseValue(text)
      // Text such as 42 is a number for one setting and text for another.
      const settings = await set(value).catch((error: unknown) => {
        if (value === text || !hasCode(error, 'invalid_request')) throw error
        return set(text).catch(() => Promise.reject(error))
      })
      report(options, valueAt(settings, key.split('.')), (saved) => `${key} = ${show(saved)}`)
    })

  config
    .command('reset')
    .description('bring back the default of one setting')
    .argument('<key>', KEY_HELP)
    .option(...jsonFlag)
    .action(async (key: string, options: JsonOption) => {
      const client = await connectToService()
      const settings = await client.call('settings.set', { key })
      report(options, valueAt(settings, key.split('.')) ?? null, (saved) => `${key} = ${show(saved)}`)
    })
}

function parseValue(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

function show(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}

function flatten(value: unknown, key: string[]): string[][] {
  const children = typeof value === 'object' && value !== null && !Array.isArray(value) ? Object.entries(value) : []
  if (children.length === 0) return [[key.join('.'), JSON.stringify(value)]]
  return children.flatMap(([name, child]) => flatten(child, [...key, name]))
}
