import path from 'node:path'
import { InvalidArgumentError, type Command } from 'commander'
import type { Client } from '../../client/client.ts'
import type { SidecarEvent, SidecarRequest } from '../../shared/api/hyper-protocol.ts'
import type { HyperInstallation, HyperStatus } from '../../shared/api/hyper.ts'
import { CompanionError } from '../../shared/errors.ts'
import { addDefaultCommand } from '../default-command.ts'
import { dshHomeOf, homeFlag, type HomeOption } from '../dsh-home.ts'
import { jsonFlag, printJson, printNote, report, table, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'

type ProfileOptions = HomeOption & JsonOption & { profile?: string; command?: string }

const WARNING = 'hyper runs shell commands and writes files without asking.'

export function addHyperCommands(program: Command): void {
  const hyper = program.command('hyper').description('use dsh as the shell for the hyper agent')

  hyper
    .command('install')
    .description(`create a dsh profile whose turns hyper runs; ${WARNING}`)
    .option('--command <path>', 'the hyper program (default: HYPER_BIN, or hyper on PATH)')
    .option('--profile <name>', 'the name of the profile', 'hyper')
    .option(...homeFlag)
    .option(...jsonFlag)
    .action(async (options: ProfileOptions) => {
      const client = await connectToService()
      // The service has another working folder, and may have another environment.
      const named = options.command ?? (process.env.HYPER_BIN || undefined)
      const command = named && named !== path.basename(named) ? path.resolve(named) : named
      const choice = { profile: options.profile, command, dshHome: dshHomeOf(options) }
      const installed = await client.call('hyper.install', choice)
      report(options, installed, describeInstalled)
      if (installed.program.state !== 'ok') printNote(`warning: ${installed.program.message}`)
      printNote(`warning: ${WARNING} dsh's sandbox and approvals do not apply in this profile.`)
    })

  hyper
    .command('uninstall')
    .description('remove the hyper profile; its conversations are kept')
    .option('--profile <name>', 'only this one (default: every hyper profile of the dsh home)')
    .option(...homeFlag)
    .option(...jsonFlag)
    .action(async (options: ProfileOptions) => {
      const client = await connectToService()
      const choice = { profile: options.profile, dshHome: dshHomeOf(options) }
      const result = (await isInstalled(client)) ? await client.call('hyper.uninstall', choice) : { removed: [] }
      report(options, result, ({ removed }) =>
        removed.length > 0
          ? [...removed.map(({ folder }) => `Removed ${folder}.`), 'Conversations are kept.'].join('\n')
          : `${choice.dshHome} has no hyper profile.`,
      )
      if (result.removed.length > 0) printNote(`note: ${WARNING} What it changed that way is not undone.`)
    })

  addDefaultCommand(hyper, 'status')
    .description('show the hyper profiles, the program, and how many sidecars run')
    .option(...jsonFlag)
    .action(async (options: JsonOption) => {
      report(options, await (await connectToService()).call('hyper.status', {}), describeStatus)
    })

  hyper
    .command('call')
    .description("call a method of hyper's sidecar, and print its result as JSON")
    .argument('<method>', 'such as session.list, turn.start or channel.list')
    .argument('[json]', 'its parameters', parseParameters, {})
    .option('--conversation <id>', "a dsh session's id, or a name of your own (default: dsh-companion)")
    .option('--workspace <dir>', 'where hyper works if it has to be started (default: this folder)')
    .option('--events', 'print the events of a turn on stderr, one JSON line each')
    .option(...jsonFlag)
    .action(
      async (
        method: string,
        params: unknown,
        options: { conversation?: string; workspace?: string; events?: true },
      ) => {
        const client = await connectToService()
        if (!(await isInstalled(client))) {
          throw new CompanionError('not_found', 'hyper is not installed. Run "dsh-companion hyper install" first.')
        }
        const request = { method, params } as SidecarRequest // The service checks it.
        const input = { conversation: options.conversation, workspace: path.resolve(options.workspace ?? '.'), request }
        const onEvent = options.events && ((event: SidecarEvent) => printNote(JSON.stringify(event)))
        printJson(await client.call('hyper.call', input, { onEvent }))
      },
    )
}

async function isInstalled(client: Client): Promise<boolean> {
  return (await client.call('hyper.status', {})).profiles.length > 0
}

function parseParameters(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    throw new InvalidArgumentError('It is not JSON; write it like {"search":"words"}.')
  }
}

function describeInstalled({ profile, backup, program }: HyperInstallation): string {
  return [
    backup ? `Installed ${profile.folder}, after taking backup ${backup}.` : `${profile.folder} is already installed.`,
    ...(program.state === 'ok' ? [`Its turns are run by ${program.command}.`] : []),
    `Start it with: dsh --profile ${profile.name}`,
  ].join('\n')
}

function describeStatus({ profiles, command, running }: HyperStatus): string {
  if (profiles.length === 0) return 'No hyper profile is installed. To create one: dsh-companion hyper install'
  return table([
    ...profiles.map(({ folder }) => ['profile', folder]),
    ['program', command],
    ['running', String(running)],
  ])
}
