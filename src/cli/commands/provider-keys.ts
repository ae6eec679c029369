import { Writable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { Option, type Command } from 'commander'
import type { KeyInput, SaveResult } from '../../shared/api/providers.ts'
import { CompanionError } from '../../shared/errors.ts'
import { jsonFlag, print, printJson, printNote, report, table, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'
import { checkText, keyText } from './provider-text.ts'

export interface KeyOptions extends JsonOption {
  keyStdin?: boolean
  keyEnv?: string
  check: boolean
}

export const MEMORY_NOTE =
  'note: There is no keychain, so the key is held in memory and lost when the service stops. "provider add ID --key-env NAME" lasts.'

/** No option takes the key itself: a command line is seen by other programs and kept in the shell's history. */
export function withKeyOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--key-stdin', 'read the key from standard input and keep it in the keychain').conflicts('keyEnv'),
    )
    .option('--key-env <name>', "use the key in this variable of the service's environment")
    .option('--no-check', 'save without sending a test picture')
    .option(...jsonFlag)
}

export async function readKey({ keyStdin, keyEnv }: KeyOptions): Promise<KeyInput | undefined> {
  // Some keys look like a name, and would be saved and shown as one.
  if (keyEnv && !(keyEnv in process.env) && Object.values(process.env).includes(keyEnv)) {
    throw new CompanionError(
      'invalid_request',
      '--key-env takes the name of a variable, not its value. Leave out the $.',
    )
  }
  if (!keyStdin) return keyEnv === undefined ? undefined : { env: keyEnv }
  const value = (process.stdin.isTTY ? await askUnseen('Key: ') : await text(process.stdin)).trim()
  if (value === '') throw new CompanionError('key_missing', 'Standard input held no key.')
  return { value }
}

async function askUnseen(prompt: string): Promise<string> {
  const { createInterface } = await import('node:readline/promises')
  const output = new Writable({ write: (_chunk, _encoding, done) => done() })
  const reader = createInterface({ input: process.stdin, output, terminal: true })
  process.stderr.write(prompt)
  return reader.question('').finally(() => {
    reader.close()
    printNote('')
  })
}

/** Prints what came of saving a provider or a key, and fails when the check did. */
export function reportSaved(options: KeyOptions, result: SaveResult, headline: string): void {
  const { provider, check } = result
  if (options.json) printJson(result)
  if (!provider) throw new CompanionError('provider_failed', `Nothing was changed. ${check && checkText(check)}`)
  if (!options.json) print([headline, check && checkText(check)].filter(Boolean).join('\n'))
  for (const { source, variable, state } of provider.keys) {
    if (source === 'memory' && options.keyStdin) return printNote(MEMORY_NOTE)
    if (variable && state === 'missing') {
      printNote(
        `note: The service cannot see the variable ${variable}. Set it, run "dsh-companion stop", and start the service from where it is set.`,
      )
    }
  }
  if (provider.keys.length === 0 && provider.health.state === 'no_key')
    printNote('note: It has no key yet. Give one with --key-stdin or --key-env.')
}

export function addKeyCommands(provider: Command): void {
  const key = provider.command('key').description("manage a provider's spare keys")

  key
    .command('list')
    .description('show where each key is kept and whether it works; never the key')
    .argument('<id>', 'the provider')
    .option(...jsonFlag)
    .action(async (id: string, options: JsonOption) => {
      const keys = (await (await connectToService()).call('providers.list', {})).find((found) => found.id === id)?.keys
      if (!keys) throw new CompanionError('not_found', `There is no provider "${id}".`)
      report(options, keys, () => table(keys.map((info) => [info.id, keyText(info)])) || 'No keys.')
    })

  withKeyOptions(key.command('add').description('add a spare key').argument('<id>', 'the provider')).action(
    async (id: string, options: KeyOptions, command: Command) => {
      const given = (await readKey(options)) ?? command.error('error: give --key-stdin or --key-env')
      const result = await (await connectToService()).call('providers.setKey', { id, key: given, check: options.check })
      reportSaved(options, result, `Added a key to ${id}.`)
    },
  )

  key
    .command('remove')
    .description('remove a key, from the keychain too')
    .argument('<id>', 'the provider')
    .argument('<key-id>', 'from "provider key list"')
    .option(...jsonFlag)
    .action(async (id: string, keyId: string, options: JsonOption) => {
      report(
        options,
        await (await connectToService()).call('providers.removeKey', { id, key: keyId }),
        () => 'Removed the key.',
      )
    })
}
