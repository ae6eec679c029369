import { CompanionError } from '../../shared/errors.ts'
import type { Core } from '../core/index.ts'
import { readMmxConfig } from './config.ts'
import { findProgram } from './find-program.ts'
import { runProgram, type RunOptions, type RunResult } from './run.ts'

export function findMmx({ settings }: Core): Promise<string | undefined> {
  return findProgram(settings.current.mmx.program || 'mmx')
}

/** Runs an mmx command. Write each flag as `--flag=value`, or a value such as `--help` is taken for a flag. */
export async function runMmx(
  core: Core,
  command: string[],
  flags: string[],
  options: Omit<RunOptions, 'hiddenArguments'>,
): Promise<RunResult> {
  const program = await findMmx(core)
  if (!program) throw new CompanionError('not_found', 'mmx is not installed. Run "dsh-companion mmx install".')
  const config = await readMmxConfig()
  return runProgram(program, [...command, '--non-interactive', '--output=json'], {
    ...options,
    hiddenArguments: flags,
    env: {
      // With no region, mmx sends the key to both to find out. CI stops its update check.
      MINIMAX_REGION: config.region ?? config.oauth?.region ?? process.env.MINIMAX_REGION ?? 'global',
      CI: '1',
      MINIMAX_VERBOSE: undefined,
      ...options.env,
    },
  })
}

/** mmx reports a failure as JSON on stderr. */
export function mmxFailure({ exitCode, stderr }: RunResult): string {
  try {
    return (JSON.parse(stderr) as { error: { message: string } }).error.message
  } catch {
    return stderr.trim().slice(-500) || `mmx ended with exit code ${exitCode}`
  }
}
