import { accessSync, constants, statSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { CompanionError } from '../../shared/errors.ts'
import type { Settings } from '../../shared/settings/index.ts'

/** The file to run. Looked up here, since on Windows a missing program shows only as a failed shell. */
export function findProgram(command: string): string {
  // cargo puts it there, and an app started from the desktop does not get the shell's PATH.
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), path.join(homedir(), '.cargo', 'bin')]
  const places = command === path.basename(command) ? folders.map((folder) => path.join(folder, command)) : [command]
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat', ''] : ['']
  const found = places
    .filter((place) => path.isAbsolute(place))
    .flatMap((place) => endings.map((ending) => place + ending))
    .find(isProgram)
  if (found) return found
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

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return statSync(file).isFile()
  } catch {
    return false
  }
}
