import { once } from 'node:events'
import type { Command } from 'commander'
import { Client } from '../../client/client.ts'
import { companionHome } from '../../client/home.ts'
import { findService, spawnService, stopService } from '../../client/launch.ts'
import type { ServiceStatus } from '../../shared/api/service.ts'
import { APP_VERSION } from '../../shared/protocol.ts'
import { jsonFlag, printNote, report, type JsonOption } from '../output.ts'

export function addServiceCommands(program: Command): void {
  program.command('serve').description('run the service in the foreground').action(serve)

  program
    .command('status')
    .description('say whether the service runs (exits 1 if not); starts nothing')
    .option(...jsonFlag)
    .action(async (options: JsonOption) => {
      const status = await findService(new Client('cli'))
      report(options, { running: status !== undefined, ...status }, () =>
        status ? describeStatus(status) : 'Not running.',
      )
      if (!status) process.exitCode = 1
    })

  program
    .command('stop')
    .description('stop the service')
    .option(...jsonFlag)
    .action(async (options: JsonOption) => {
      const stopped = await stopService(new Client('cli'))
      report(options, { stopped }, () => (stopped ? 'Stopped.' : 'Not running.'))
    })
}

async function serve(): Promise<void> {
  const home = companionHome()
  const service = await spawnService(home, { attached: true })
  // Closing the channel asks for a clean stop on every system; Windows has no gentle signal.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(signal, () => service.connected && service.disconnect())
  printNote(`dsh-companion ${APP_VERSION} is serving ${home}. Press Ctrl+C to stop.`)
  const [code] = (await once(service, 'exit')) as [number | null]
  process.exitCode = code === 0 ? 0 : 1
}

function describeStatus({ version, pid, home, working, notices }: ServiceStatus): string {
  return [
    `Running: version ${version}, process ${pid}, ${working > 0 ? `${working} in progress` : 'idle'}`,
    `Files: ${home}`,
    ...(version === APP_VERSION ? [] : [`This command is version ${APP_VERSION}. Run "dsh-companion stop" to switch.`]),
    ...notices.map(({ message }) => `Note: ${message}`),
  ].join('\n')
}
