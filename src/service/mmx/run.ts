import path from 'node:path'
import { CompanionError } from '../../shared/errors.ts'
import { pathFor } from './find-program.ts'

export interface RunOptions {
  signal: AbortSignal
  timeoutMs?: number
  env?: Record<string, string | undefined>
  /**
   * Arguments for a Node program that stay off its command line, which other users can read and `cmd.exe` interprets.
   * They travel on standard input, so their size is not limited either.
   */
  hiddenArguments?: string[]
  onLine?: (line: string) => void
}

export interface RunResult {
  exitCode: number
  stdout: string
  stderr: string
}

const MAX_OUTPUT_BYTES = 8_000_000
const DEFAULT_TIMEOUT_MS = 60_000

// Loaded before the program itself. A version manager's Node shim loads it too, and must pass the input on unread.
const ADD_HIDDEN_ARGUMENTS = `
import { readFileSync, realpathSync } from 'node:fs'
if (/mmx\\.m?js$/.test(realpathSync(process.argv[1]))) process.argv.push(...JSON.parse(readFileSync(0, 'utf8')))`

/** Runs a program with no shell, a time limit, cancellation and a cap on its output. */
export async function runProgram(program: string, args: string[], options: RunOptions): Promise<RunResult> {
  const { signal, timeoutMs = DEFAULT_TIMEOUT_MS, hiddenArguments, onLine } = options
  const { execa } = await import('execa')
  const preload = hiddenArguments && {
    NODE_OPTIONS: `--import=data:text/javascript;base64,${btoa(ADD_HIDDEN_ARGUMENTS)}`,
  }
  const running = execa(program, args, {
    env: { ...options.env, ...preload, PATH: await pathFor(program), NO_COLOR: '1' },
    input: JSON.stringify(hiddenArguments ?? []),
    cancelSignal: signal,
    timeout: timeoutMs,
    maxBuffer: MAX_OUTPUT_BYTES,
    all: true,
    reject: false,
  })
  if (onLine) for await (const line of running.iterable({ from: 'all' })) onLine(line)
  const { exitCode, stdout, stderr, timedOut, isMaxBuffer, code } = await running
  signal.throwIfAborted()
  const name = path.basename(program)
  if (timedOut) throw new CompanionError('timeout', `${name} did not finish within ${timeoutMs / 1000} s.`)
  if (isMaxBuffer) throw new CompanionError('program_failed', `${name} printed more than ${MAX_OUTPUT_BYTES / 1e6} MB.`)
  if (exitCode === undefined)
    throw new CompanionError('program_failed', `${program} could not run (${code ?? 'it was ended'}).`)
  return { exitCode, stdout, stderr }
}
