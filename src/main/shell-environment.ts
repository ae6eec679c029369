import { setTimeout as sleep } from 'node:timers/promises'

/** A shell profile can wait for input forever. */
const SHELL_LIMIT_MS = 3000

let adopted: Promise<void> | undefined

/** An app started from the desktop lacks the shell's PATH, DSH_HOME and key variables, which the service needs. */
export function adoptShellEnvironment(): Promise<void> {
  return (adopted ??= adopt())
}

async function adopt(): Promise<void> {
  const fromTerminal = process.env.TERM !== undefined && process.env.TERM !== 'linux'
  if (process.platform === 'win32' || fromTerminal) return
  const { shellEnv } = await import('shell-env')
  const shell = await Promise.race([shellEnv(), sleep(SHELL_LIMIT_MS)])
  Object.assign(process.env, { ...shell, ...process.env }, shell?.PATH && { PATH: shell.PATH })
}
