import { Argument, type Command } from 'commander'
import type { Autostart } from '../../shared/api/ui.ts'
import { jsonFlag, printNote, report, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'

export function addSystemCommands(program: Command): void {
  program
    .command('autostart')
    .description('start the service at login, with or without a desktop')
    .addArgument(new Argument('[state]', 'with none, says which it is').choices(['on', 'off']))
    .option(...jsonFlag)
    .action(async (state: 'on' | 'off' | undefined, options: JsonOption) => {
      const client = await connectToService()
      const autostart = await (state
        ? client.call('system.setAutostart', { enabled: state === 'on' })
        : client.call('system.autostart', {}))
      report(options, autostart, describeAutostart)
      if (autostart.enabled && !autostart.supported) {
        printNote(
          'note: This machine runs neither systemd nor a desktop session, so nothing reads that entry yet.\n' +
            'Turn systemd on, or add this line to ~/.profile: (setsid dsh-companion serve >/dev/null 2>&1 &)',
        )
      }
    })
}

function describeAutostart({ enabled, starts, entry }: Autostart): string {
  if (!enabled) return 'Off: nothing starts at login.'
  return `On: ${starts === 'desktop' ? 'the tray app and the service start' : 'the service starts'} at login.\nEntry: ${entry}`
}
