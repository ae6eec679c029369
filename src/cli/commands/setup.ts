import type { Command } from 'commander'
import type { ImportCandidate, ImportOutcome, MmxStatus } from '../../shared/api/setup.ts'
import { addDefaultCommand } from '../default-command.ts'
import { jsonFlag, print, printNote, report, table, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'
import { MEMORY_NOTE } from './provider-keys.ts'

interface ImportOptions extends JsonOption {
  all?: boolean
  check: boolean
}

export function addSetupCommands(program: Command): void {
  program.commands
    .find((command) => command.name() === 'provider')
    ?.command('import')
    .description(
      'find keys and settings in mmx, dsh, its vision plugins and the environment, and copy those you choose',
    )
    .argument('[id...]', 'what to copy; with none, lists what was found and asks')
    .option('--all', 'copy everything that was found')
    .option('--no-check', 'skip the live check')
    .option(...jsonFlag)
    .action(importKeys)

  const mmx = program.command('mmx').description("look after MiniMax's own command-line tool (optional)")

  addDefaultCommand(mmx, 'status')
    .description('say whether mmx is installed and logged in')
    .option(...jsonFlag)
    .action(async (options: JsonOption) =>
      report(options, await (await connectToService()).call('mmx.status', {}), describeMmx),
    )

  mmx
    .command('install')
    .description('install mmx-cli with npm')
    .option(...jsonFlag)
    .action(async (options: JsonOption) => {
      const client = await connectToService()
      report(options, await client.call('mmx.install', {}, { onEvent: ({ line }) => printNote(line) }), describeMmx)
    })

  mmx
    .command('login')
    .description('give mmx the key of a MiniMax provider; mmx keeps it in a plain file')
    .argument('<provider>', 'its id, from "provider list"')
    .option(...jsonFlag)
    .action(async (provider: string, options: JsonOption) =>
      report(options, await (await connectToService()).call('mmx.login', { provider }), describeMmx),
    )
}

async function importKeys(named: string[], options: ImportOptions): Promise<void> {
  const client = await connectToService()
  const variables = Object.entries(process.env).filter(([name]) => /_(API_KEY(_\d+)?|BASE_URL|API_BASE)$/.test(name))
  const environment = Object.fromEntries(variables) as Record<string, string>
  const findings = await client.call('setup.findImports', { environment })
  const { candidates } = findings
  for (const { message } of findings.problems) printNote(`note: ${message}`)

  let ids = options.all ? candidates.map(({ id }) => id) : named
  if (ids.length === 0) {
    report(options, findings, () => table(candidates.map(toRow)) || 'Nothing new was found.')
    if (candidates.length === 0 || options.json) return
    if (!process.stdin.isTTY) return print('Copy with "dsh-companion provider import ID..." or --all.')
    ids = await choose(candidates)
    if (ids.length === 0) return
  }
  const outcomes = await client.call('setup.import', { ids, check: options.check, environment })
  report(options, outcomes, () => outcomes.map(describeOutcome).join('\n'))
  const added = (await client.call('providers.list', {})).filter(({ id }) =>
    outcomes.some(({ provider }) => provider === id),
  )
  if (added.some(({ keys }) => keys[0]?.source === 'memory')) printNote(MEMORY_NOTE)
  if (outcomes.some(({ imported }) => !imported)) process.exitCode = 1
}

async function choose(candidates: ImportCandidate[]): Promise<string[]> {
  const { createInterface } = await import('node:readline/promises')
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const ids: string[] = []
  for (const { id } of candidates) if (/^y/i.test(await terminal.question(`Copy ${id}? [y/N] `))) ids.push(id)
  terminal.close()
  return ids
}

function toRow({ id, where, provider, settings }: ImportCandidate): string[] {
  const key =
    provider &&
    `${provider.label} ${provider.maskedKeys.join(', ')}${provider.baseUrl ? ` at ${provider.baseUrl}` : ''}`
  const changes = Object.entries(settings).map(([name, value]) => `${name}=${JSON.stringify(value)}`)
  return [id, where, [key ?? [], changes].flat().join('; ')]
}

function describeOutcome({ id, imported, provider, check, error }: ImportOutcome): string {
  if (!imported) return `${id}: not copied. ${error ?? check?.message ?? ''}`
  return `${id}: copied${provider ? ` as provider ${provider}` : ''}.`
}

function describeMmx({ program, login, region, configFile }: MmxStatus): string {
  const logins = {
    none: 'Not logged in.',
    key: `Logged in with a key${region ? ` (${region})` : ''}, which mmx keeps in the plain file ${configFile}.`,
    oauth: 'Logged in by OAuth. Use that login here with "dsh-companion provider add mmx --kind mmx".',
  }
  return `${program ? `Installed: ${program}` : 'Not installed. Run "dsh-companion mmx install".'}\n${logins[login]}`
}
