import { homedir, userInfo } from 'node:os'
import path from 'node:path'
import which from 'which'
import { appRoot } from '../../client/runtime.ts'

const SHELL_TIMEOUT_MS = 3000

let loginPath: Promise<string> | undefined

/** Looks on our PATH and then on the login shell's, which an app started from a desktop does not inherit. */
export async function findProgram(name: string): Promise<string | undefined> {
  const found = await which(name, { path: ownPath(), nothrow: true })
  return found ?? (await which(name, { path: await widePath(), nothrow: true })) ?? undefined
}

/** The PATH for running `program`. npm and mmx need a `node`: the one beside them if there is one, and ours at last. */
export async function pathFor(program: string): Promise<string> {
  return [path.dirname(program), ownPath(), await widePath(), path.dirname(process.execPath)].join(path.delimiter)
}

/** `npm start` puts our own development tools on PATH, and those are not the user's. */
function ownPath(): string {
  const ours = path.join(appRoot, 'node_modules')
  return usable((process.env.PATH ?? '').split(path.delimiter).filter((folder) => !folder.startsWith(ours)))
}

async function widePath(): Promise<string> {
  if (process.platform === 'win32') {
    const { APPDATA = '', ProgramFiles = '' } = process.env
    return usable([path.join(APPDATA, 'npm'), path.join(ProgramFiles, 'nodejs')])
  }
  const usual = ['.npm-global/bin', '.local/bin', '.volta/bin', '.bun/bin'].map((folder) =>
    path.join(homedir(), folder),
  )
  loginPath ??= askLoginShell()
  return usable([...(await loginPath).split(path.delimiter), ...usual, '/opt/homebrew/bin', '/usr/local/bin'])
}

async function askLoginShell(): Promise<string> {
  const { execa } = await import('execa')
  const shell = process.env.SHELL ?? userInfo().shell ?? '/bin/sh'
  // Detached, or an interactive shell would take over the terminal of `serve`.
  const options = {
    stdin: 'ignore',
    detached: true,
    timeout: SHELL_TIMEOUT_MS,
    killSignal: 'SIGKILL',
    reject: false,
  } as const
  const { stdout } = await execa(shell, ['-ilc', 'echo; env'], options)
  return /^PATH=(.*)$/m.exec(stdout ?? '')?.[1] ?? ''
}

function usable(folders: string[]): string {
  return folders.filter((folder) => path.isAbsolute(folder)).join(path.delimiter)
}
