import type { Command } from 'commander'
import type { Check, ProviderDraft } from '../../shared/api/providers.ts'
import { CompanionError } from '../../shared/errors.ts'
import { addDefaultCommand } from '../default-command.ts'
import { jsonFlag, report, table, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'
import { addKeyCommands, readKey, reportSaved, withKeyOptions, type KeyOptions } from './provider-keys.ts'
import { checkText, presetsText, providersText, quotaText } from './provider-text.ts'

type AddOptions = KeyOptions &
  Omit<ProviderDraft, 'id' | 'key' | 'models'> & { model?: string[]; on?: boolean; off?: boolean }

const ADD_HELP = `
Examples:
  dsh-companion provider add minimax --key-stdin
  dsh-companion provider add mine --kind openai --base-url https://host/v1 --model my-vl --key-env MY_KEY
  dsh-companion provider add ollama --model qwen3-vl
  dsh-companion provider add minimax --proxy direct`

function commaList<Item extends string>(text: string): Item[] {
  return text
    .split(/[,，]/)
    .map((item) => item.trim() as Item)
    .filter(Boolean)
}

export function addProviderCommands(program: Command): void {
  const provider = program.command('provider').description('set up the providers that read images and search')
  addChainCommands(provider)
  addKeyCommands(provider)
  addInquiryCommands(provider)
}

function addChainCommands(provider: Command): void {
  addDefaultCommand(provider, 'list')
    .description('show the chain, in the order in which it is asked')
    .option(...jsonFlag)
    .action(async (options: JsonOption) =>
      report(options, await (await connectToService()).call('providers.list', {}), providersText),
    )

  const add = provider
    .command('add')
    .description('append a provider to the chain, or change the one with this id')
    .argument('<id>', 'a name of your choice')
    .option('--kind <kind>', 'minimax, sensenova, openai, anthropic or another of "provider kinds" (default: the id)')
    .option('--base-url <url>', "the API's address, in place of the vendor's")
    .option('--model <a,b>', 'models, tried in this order', commaList)
    .option('--region <region>', 'global or cn (default: whichever accepts the key)')
  withKeyOptions(add)
    .option('--proxy <url>', 'a proxy for this provider, or "direct"')
    .option('--image-mode <mode>', 'image_url or image_base64')
    .option('--max-tokens <n>', 'the longest reply', Number)
    .option('--concurrency <n>', 'requests at one time', Number)
    .option('--wait-seconds <n>', 'the silence after which the next provider starts beside it', Number)
    .option('--off', 'keep it, but do not ask it')
    .option('--on', 'ask it again')
    .option('--reset <a,b>', "settings that go back to the preset's value, such as proxy or baseUrl", commaList)
    .addHelpText('after', ADD_HELP)
    .action(async (id: string, options: AddOptions) => {
      const { model: models, on, off, keyStdin: _stdin, keyEnv: _env, json: _json, ...draft } = options
      const key = await readKey(options)
      const client = await connectToService()
      const result = await client.call('providers.save', {
        ...draft,
        id,
        key,
        models,
        enabled: off ? false : on,
        check: draft.check && !off,
      })
      const { label, baseUrl, models: chosen = [] } = result.provider ?? {}
      reportSaved(options, result, `Saved ${id}: ${[label, baseUrl, ...chosen].filter(Boolean).join(', ')}.`)
    })

  provider
    .command('test')
    .description('send a test picture to a provider, with no fallback, and check its answer')
    .argument('[id]', 'default: each provider')
    .option(...jsonFlag)
    .action(async (only: string | undefined, options: JsonOption) => {
      const client = await connectToService()
      const ids = only ? [only] : (await client.call('providers.list', {})).map(({ id }) => id)
      if (ids.length === 0) throw new CompanionError('no_provider', 'No provider is set up.')
      const checks: (Check & { id: string })[] = await Promise.all(
        ids.map(async (id) => ({ id, ...(await client.call('providers.test', { id })) })),
      )
      report(options, only ? checks[0] : checks, () =>
        checks.map((check) => `${check.id}: ${checkText(check)}`).join('\n'),
      )
      if (checks.some(({ code }) => code !== 'ok')) process.exitCode = 1
    })

  provider
    .command('order')
    .description('move these providers to the front, in this order')
    .argument('<id...>')
    .option(...jsonFlag)
    .action(async (ids: string[], options: JsonOption) => {
      report(
        options,
        await (await connectToService()).call('providers.order', { ids: ids.flatMap(commaList) }),
        providersText,
      )
    })

  provider
    .command('remove')
    .description('remove a provider and its keys')
    .argument('<id>')
    .option(...jsonFlag)
    .action(async (id: string, options: JsonOption) => {
      await (await connectToService()).call('providers.remove', { id })
      report(options, { removed: id }, () => `Removed ${id}.`)
    })
}

function addInquiryCommands(provider: Command): void {
  provider
    .command('kinds')
    .description('show the presets, with their regions, default models and key pages')
    .option(...jsonFlag)
    .action(async (options: JsonOption) =>
      report(options, await (await connectToService()).call('providers.presets', {}), presetsText),
    )

  provider
    .command('models')
    .description('list the models that a provider offers')
    .argument('<id>')
    .option(...jsonFlag)
    .action(async (id: string, options: JsonOption) => {
      const models = await (await connectToService()).call('providers.models', { id })
      report(options, models, () => models.join('\n') || 'It lists no models.')
    })

  provider
    .command('quota')
    .description("show what is left of a provider's plan")
    .argument('<id>')
    .option(...jsonFlag)
    .action(async (id: string, options: JsonOption) =>
      report(options, await (await connectToService()).call('providers.quota', { id }), quotaText),
    )

  provider
    .command('find')
    .description('look for Ollama, LM Studio and llama.cpp on this machine')
    .option(...jsonFlag)
    .action(async (options: JsonOption) => {
      const servers = await (await connectToService()).call('providers.findLocal', {})
      report(
        options,
        servers,
        () =>
          table(servers.map(({ kind, baseUrl, models }) => [kind, baseUrl, models.join(', ')])) || 'None is running.',
      )
    })
}
