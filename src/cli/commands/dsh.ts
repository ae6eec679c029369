import { existsSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Command } from 'commander'
import { stopService } from '../../client/launch.ts'
import type { DshHome, DshProfile, HomeChange, OtherPlugin } from '../../shared/api/dsh.ts'
import { CompanionError } from '../../shared/errors.ts'
import { addDefaultCommand } from '../default-command.ts'
import { dshHomeOf, homeFlag, listChanges, showDiffs, type HomeOption } from '../dsh-home.ts'
import { jsonFlag, report, table, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'

type Options = HomeOption & JsonOption

const PURGE_TIMEOUT_MS = 30_000

const connectionWords = {
  connected: 'connected',
  disconnected: 'not connected',
  removed: 'not connected (our row was removed by hand)',
}

export function addDshCommands(program: Command): void {
  program
    .command('connect')
    .description('put the plugin into a dsh home, for all its present and future profiles')
    .option(...homeFlag)
    .option('--dry-run', 'show what would change, and change nothing')
    .option(...jsonFlag)
    .action(async (options: Options & { dryRun?: boolean }) => {
      const client = await connectToService()
      const home = dshHomeOf(options)
      if (!options.dryRun) return report(options, await client.call('dsh.connect', { home }), describeConnected)
      const changes = await client.call('dsh.previewConnect', { home })
      report(options, changes, () => showDiffs(changes) || `${home} is already connected.`)
    })

  program
    .command('disconnect')
    .description('take the plugin out of a dsh home')
    .option(...homeFlag)
    .option(...jsonFlag)
    .action(async (options: Options) => {
      const client = await connectToService()
      report(options, await client.call('dsh.disconnect', { home: dshHomeOf(options) }), ({ home, changes }) =>
        changes.length > 0
          ? [`Disconnected ${home.path}.`, ...listChanges(changes)].join('\n')
          : `${home.path} is not connected.`,
      )
    })

  addHomeCommands(program.command('homes').description('see dsh homes and their profiles, and choose what is served'))

  program
    .command('uninstall')
    .description('disconnect every dsh home, turn autostart off and stop the service')
    .option('--purge', 'also delete our settings, history, backups and keys')
    .option(...jsonFlag)
    .action(async (options: JsonOption & { purge?: boolean }) => {
      const client = await connectToService()
      const result = await client.call('dsh.uninstall', { purge: options.purge })
      await (result.purged ? untilPurged(client.home) : stopService(client))
      report(options, result, ({ disconnected, purged }) =>
        [
          ...disconnected.map((home) => `Disconnected ${home}.`),
          'Autostart is off.',
          purged ? 'Our data and keys are deleted.' : `Settings, keys and backups are kept; --purge deletes them.`,
        ].join('\n'),
      )
    })
}

/** The service deletes its files as it exits, and its lock last. */
async function untilPurged(home: string): Promise<void> {
  for (const deadline = Date.now() + PURGE_TIMEOUT_MS; existsSync(path.join(home, 'service.lock')); await sleep(20)) {
    if (Date.now() > deadline) throw new CompanionError('timeout', `Not all of ${home} could be deleted.`)
  }
}

function addHomeCommands(homes: Command): void {
  addDefaultCommand(homes, 'list')
    .description('list every home with the state of each profile')
    .option(...jsonFlag)
    .action(async (options: JsonOption) => {
      const all = await (await connectToService()).call('dsh.homes', {})
      report(options, all, () => all.map(describeHome).join('\n\n'))
    })

  homes
    .command('add')
    .description('watch and back up another dsh home')
    .argument('<dir>')
    .option(...jsonFlag)
    .action(async (dshHome: string, options: JsonOption) => {
      const client = await connectToService()
      report(options, await client.call('dsh.addHome', { home: dshHomeOf({ dshHome }) }), describeHome)
    })

  homes
    .command('forget')
    .description('stop watching a home that you added; its files and backups stay')
    .argument('<dir>')
    .option(...jsonFlag)
    .action(async (dshHome: string, options: JsonOption) => {
      const home = dshHomeOf({ dshHome })
      await (await connectToService()).call('dsh.forgetHome', { home })
      report(options, { forgotten: home }, () => `Forgot ${home}.`)
    })

  homes
    .command('serve')
    .description('opt one profile out of the plugin, or in again')
    .argument('<profile>')
    .addArgument(homes.createArgument('<state>').choices(['on', 'off']))
    .option(...homeFlag)
    .option(...jsonFlag)
    .action(async (name: string, state: string, options: Options) => {
      const client = await connectToService()
      const home = await client.call('dsh.addHome', { home: dshHomeOf(options) })
      const profile = home.profiles.find((candidate) => candidate.name === name)
      if (!profile) throw new CompanionError('not_found', `There is no ${path.join(home.path, 'profiles', name)}.`)
      const served = state === 'on'
      await client.call('settings.set', { key: ['dsh', 'profiles', profile.path, 'served'], value: served })
      report(options, { ...profile, served }, () => `The profile ${name} is ${served ? 'served' : 'opted out'}.`)
    })

  homes
    .command('plugin')
    .description('switch another vision plugin off, or on again')
    .argument('<package>')
    .addArgument(homes.createArgument('<state>').choices(['on', 'off']))
    .option('--profile <name>', 'only in this profile')
    .option(...homeFlag)
    .option(...jsonFlag)
    .action(async (name: string, state: string, options: Options & { profile?: string }) => {
      const choice = { home: dshHomeOf(options), package: name, profile: options.profile, enabled: state === 'on' }
      report(options, await (await connectToService()).call('dsh.switchPlugin', choice), ({ changes }) =>
        [`${name} is ${state}.`, ...listChanges(changes)].join('\n'),
      )
    })
}

function describeConnected({ home, changes }: HomeChange): string {
  const rivals = new Set(home.otherPlugins.filter(({ enabled }) => enabled).map((plugin) => plugin.package))
  const canImport = home.otherPlugins.some(({ predecessor }) => predecessor)
  const names = home.profiles.filter(({ served }) => served).map(({ name }) => name)
  return [
    changes.length > 0 ? `Connected ${home.path}.` : `${home.path} is already connected.`,
    ...listChanges(changes),
    `Served: ${names.length > 0 ? `${names.join(', ')} and ` : ''}every profile made from now on. A running dsh needs no restart; reload its page.`,
    ...[...rivals].map(
      (name) => `${name} handles images too. To switch it off: dsh-companion homes plugin ${name} off`,
    ),
    ...(canImport ? ['To carry its keys and settings over: dsh-companion provider import'] : []),
  ].join('\n')
}

function describeHome({ path: folder, exists, connection, problem, profiles, otherPlugins }: DshHome): string {
  return [
    `${folder}: ${exists ? connectionWords[connection] : 'does not exist yet'}`,
    problem,
    table([...profiles.map(toProfileRow), ...otherPlugins.map(toPluginRow)]),
  ]
    .filter(Boolean)
    .join('\n')
}

function toProfileRow({ name, served, installed, loaded, dshVersion, features, restartNeeded }: DshProfile): string[] {
  const state = [
    installed ? 'installed' : 'not installed',
    loaded && 'loaded',
    !served && 'opted out',
    restartNeeded && 'restart needed',
  ]
  return ['', name, state.filter(Boolean).join(', '), dshVersion ? `dsh ${dshVersion}` : '', features.join(' ')]
}

function toPluginRow({ package: name, profile, enabled }: OtherPlugin): string[] {
  return ['', profile ?? '(all)', `${name} is ${enabled ? 'on' : 'off'}`]
}
