import { homedir } from 'node:os'
import path from 'node:path'
import which from 'which'
import { CompanionError } from '../../shared/errors.ts'
import type { Settings } from '../../shared/settings/index.ts'

/** The file to run. Looked up here, since on Windows a missing program shows only as a failed shell. */
export function findProgram(command: string): string {
  // cargo puts it there, and an app started from the desktop does not get the shell's PATH.
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), path.join(homedir(), '.cargo', 'bin')]
  const found = which.sync(command, {
    path: folders.filter((folder) => path.isAbsolute(folder)).join(path.delimiter),
    nothrow: true,
  })
  if (found && path.isAbsolute(found)) return found
  throw new CompanionError(
    'not_found',
    `The hyper program "${command}" was not found, or may not be run. Name it with "dsh-companion config set hyper.command FULL_PATH".`,
  )
}

/** hyper's model can read its environment through the shell, so our providers' keys are left out. */
export function environmentFor({ providers }: Settings): NodeJS.ProcessEnv {
  const keys = new Set(providers.flatMap((provider) => provider.keys.map(({ env }) => env?.toUpperCase())))
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => name.startsWith('HYPER_') || !keys.has(name.toUpperCase())),
  )
}
