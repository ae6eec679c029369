import { Command } from 'commander'
import { APP_VERSION } from '../shared/protocol.ts'
import { addBackupCommands } from './commands/backup.ts'
import { addConfigCommands } from './commands/config.ts'
import { addDoctorCommands } from './commands/doctor.ts'
import { addDshCommands } from './commands/dsh.ts'
import { addHistoryCommands } from './commands/history.ts'
import { addHyperCommands } from './commands/hyper.ts'
import { addMcpCommands } from './commands/mcp.ts'
import { addPixelCommands } from './commands/pixels.ts'
import { addProviderCommands } from './commands/provider.ts'
import { addReadCommands } from './commands/read.ts'
import { addSearchCommands } from './commands/search.ts'
import { addServiceCommands } from './commands/service.ts'
import { addSetupCommands } from './commands/setup.ts'
import { addSystemCommands } from './commands/system.ts'
import { addUiCommands } from './commands/ui.ts'

export function createProgram(): Command {
  const program = new Command('dsh-companion')
    .description('Lets any model in DeepSeek Harness (dsh) read images and search the web.')
    .version(APP_VERSION)
    .showHelpAfterError('(add --help for usage)')
    .exitOverride()
  addServiceCommands(program)
  addUiCommands(program)
  addReadCommands(program)
  addPixelCommands(program)
  addSearchCommands(program)
  addProviderCommands(program)
  addSetupCommands(program)
  addConfigCommands(program)
  addHistoryCommands(program)
  addDshCommands(program)
  addBackupCommands(program)
  addDoctorCommands(program)
  addMcpCommands(program)
  addSystemCommands(program)
  addHyperCommands(program)
  return program.addHelpText(
    'after',
    `
Environment:
  DSH_COMPANION_HOME  where the app keeps its files (default ~/.dsh-companion)
  DSH_HOME            the dsh home (default ~/.dsh)

Exit codes: 0 done, 1 failed, 2 wrong usage.`,
  )
}
