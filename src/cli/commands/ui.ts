import type { Command } from 'commander'
import { hasBrowser } from '../../client/display.ts'
import { messageOf } from '../../shared/errors.ts'
import { jsonFlag, printNote, report, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'

export function addUiCommands(program: Command): void {
  program
    .command('ui')
    .description("print the window's browser link, and open it")
    .option('--no-open', 'only print the link')
    .option(...jsonFlag)
    .action(async (options: JsonOption & { open: boolean }) => {
      const link = await (await connectToService()).call('ui.link', {})
      report(options, link, ({ url }) => url)
      if (process.env.SSH_CONNECTION) {
        const { port } = new URL(link.url)
        printNote(`Over SSH, forward the port first: ssh -L ${port}:127.0.0.1:${port} <this machine>`)
      }
      if (!options.open || !hasBrowser()) return
      // Opened from here, because the service may have started outside this desktop session.
      const { default: open } = await import('open')
      await open(link.url).catch((error: unknown) =>
        printNote(`No browser opened (${messageOf(error)}). Open the link yourself.`),
      )
    })
}
