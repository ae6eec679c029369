import type { Command } from 'commander'
import type { Restored, Snapshot, SnapshotReason } from '../../shared/api/backups.ts'
import { addDefaultCommand } from '../default-command.ts'
import { dshHomeOf, homeFlag, listChanges, showDiffs, type HomeOption } from '../dsh-home.ts'
import { jsonFlag, report, table, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'

type Options = HomeOption & JsonOption & { profile?: string }

const idArgument = ['<id>', 'from "backup list", or "good" for the last known good one'] as const
const profileFlag = ['--profile <name>', 'only this profile'] as const
const SHOWN_FILES = 3

const reasonWords: Record<SnapshotReason, string> = {
  first: 'first seen',
  change: 'changed',
  manual: 'by hand',
  connect: 'before connect',
  disconnect: 'before disconnect',
  restore: 'before restore',
  fix: 'before repair',
  plugin: 'before plugin switch',
  hyper: 'before hyper change',
}

export function addBackupCommands(program: Command): void {
  const backup = program.command('backup').description("list, compare and restore snapshots of dsh's configuration")

  addDefaultCommand(backup, 'list')
    .description('list snapshots, newest first')
    .option(...profileFlag)
    .option('--limit <n>', 'how many (default: all)', Number)
    .option('--dsh-home <dir>', 'only this dsh home')
    .option(...jsonFlag)
    .action(async (options: Options & { limit?: number }) => {
      const { dshHome, profile, limit } = options
      const client = await connectToService()
      const snapshots = await client.call('backup.list', { home: dshHome && dshHomeOf(options), profile, limit })
      const severalHomes = new Set(snapshots.map(({ home }) => home)).size > 1
      report(options, snapshots, () => table(snapshots.map((one) => toRow(one, severalHomes))) || 'No snapshots yet.')
    })

  backup
    .command('create')
    .description('take a snapshot now; it is never thinned away')
    .argument('[label]', 'a few words to know it by')
    .option(...homeFlag)
    .option(...jsonFlag)
    .action(async (label: string | undefined, options: Options) => {
      const snapshot = await (await connectToService()).call('backup.create', { home: dshHomeOf(options), label })
      report(options, snapshot, ({ id, home }) => `Snapshot ${id} of ${home}.`)
    })

  backup
    .command('diff')
    .description('show what restoring a snapshot would change; keys are hidden')
    .argument(...idArgument)
    .option('--previous', 'show instead what changed since the snapshot before it')
    .option(...profileFlag)
    .option(...homeFlag)
    .option(...jsonFlag)
    .action(async (id: string, options: Options & { previous?: boolean }) => {
      const against = options.previous ? 'previous' : 'now'
      const changes = await (await connectToService()).call('backup.diff', { ...select(id, options), against })
      report(options, changes, () => showDiffs(changes) || 'No differences.')
    })

  backup
    .command('restore')
    .description('put the files of a snapshot back; this can be undone')
    .argument(...idArgument)
    .option(...profileFlag)
    .option(...homeFlag)
    .option(...jsonFlag)
    .action(async (id: string, options: Options) => {
      const restored = await (await connectToService()).call('backup.restore', select(id, options))
      report(options, restored, () => describeRestored(restored))
    })
}

/** A numbered snapshot knows its home. */
function select(id: string, options: Options): { id: string; home?: string; profile?: string } {
  return { id, home: id === 'good' || options.dshHome ? dshHomeOf(options) : undefined, profile: options.profile }
}

function toRow({ id, home, at, reason, label, changed, lastKnownGood }: Snapshot, withHome: boolean): string[] {
  const more = changed.length > SHOWN_FILES ? ` and ${changed.length - SHOWN_FILES} more` : ''
  return [
    id,
    new Date(at).toLocaleString(),
    ...(withHome ? [home] : []),
    [reasonWords[reason], label, lastKnownGood && 'last known good'].filter(Boolean).join(', '),
    changed.slice(0, SHOWN_FILES).join(', ') + more,
  ]
}

function describeRestored({ changes, undo, reinstall, missingKeys, unsavedKeys }: Restored): string {
  return [
    changes.length > 0 ? `Restored. To undo: dsh-companion backup restore ${undo}` : 'The files are already like that.',
    ...listChanges(changes),
    ...reinstall.map((profile) => `Packages need reinstalling: dsh plugin --profile ${profile} install`),
    ...missingKeys.map(({ file, name }) => `Enter the key "${name}" again in ${file}.`),
    ...unsavedKeys.map(
      ({ file, name }) =>
        `The key "${name}" is no longer in ${file}, and no keychain holds it. To get it back, undo before the service stops.`,
    ),
  ].join('\n')
}
