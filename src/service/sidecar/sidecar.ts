import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa } from 'execa'
import { createMessageConnection, ErrorCodes, ResponseError, type MessageConnection } from 'vscode-jsonrpc/node'
import type { SidecarEvent, SidecarRequest, SidecarResult } from '../../shared/api/hyper-protocol.ts'
import { CompanionError } from '../../shared/errors.ts'
import type { Settings } from '../../shared/settings/index.ts'
import { commandOf } from './status.ts'
import { parseEvent } from './events.ts'
import { END_OF_OUTPUT, LineReader, LineWriter } from './line-transport.ts'
import { environmentFor, findProgram } from './program.ts'

const GRACE_MS = 1500
const STDERR_KEPT = 400

interface SidecarOptions {
  settings: Settings
  workspace: string
  session: string
  onEvent?: (event: SidecarEvent) => void
  /** Called once, as soon as the sidecar is of no more use, whoever ended it. */
  onEnd?: (error: CompanionError) => void
}

/** One `hyper --sidecar` process, and JSON-RPC to it. */
export class Sidecar {
  /** Settles when the process and whatever it started are gone. */
  readonly gone: Promise<void>
  readonly #connection: MessageConnection
  readonly #ending = new AbortController()

  constructor({ settings, workspace, session, onEvent, onEnd }: SidecarOptions) {
    const program = findProgram(commandOf(settings))
    if (!existsSync(workspace)) throw new CompanionError('not_found', `The workspace ${workspace} does not exist.`)
    const child = execa(program, ['--sidecar', '--workspace', workspace, '--session', session], {
      cwd: workspace,
      env: environmentFor(settings),
      extendEnv: false,
      buffer: false,
      reject: false,
      killDescendants: true,
    })
    let stderr = ''
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => (stderr = (stderr + chunk).slice(-STDERR_KEPT)))

    const reader = new LineReader(child.stdout)
    const writer = new LineWriter(child.stdin)
    this.#connection = createMessageConnection(reader, writer)
    this.#connection.onNotification('event.append', (params: unknown) => {
      const event = parseEvent(params)
      if (event && !this.#ending.signal.aborted) onEvent?.(event)
    })
    this.#connection.onNotification(END_OF_OUTPUT, ({ why }: { why: string }) => this.stop(why))
    this.#connection.listen()

    const exited = once(child.nodeChildProcess, 'exit').then(
      ([code, signal]) => `stopped unexpectedly (${signal ?? `exit code ${code}`})`,
      (error: NodeJS.ErrnoException) => `could not be started (${program}: ${error.code})`,
    )
    this.gone = exited.then(async (why) => {
      child.kill('SIGKILL') // Reaches the commands that it left running.
      // Its last lines may still be in the pipes, which a daemon that it started can hold open.
      await Promise.race([child, sleep(GRACE_MS, undefined, { ref: false })])
      reader.end(stderr.trim() ? `${why}: ${stderr.trim()}` : why)
    })
    this.#ending.signal.addEventListener('abort', () => {
      this.#connection.dispose()
      writer.end() // hyper cancels its turn and exits.
      const force = setTimeout(() => child.kill('SIGKILL'), GRACE_MS)
      void exited.then(() => clearTimeout(force))
      onEnd?.(this.#ending.signal.reason as CompanionError)
    })
  }

  async request<Request extends SidecarRequest>({
    method,
    params,
  }: Request): Promise<SidecarResult<Request['method']>> {
    try {
      return await this.#connection.sendRequest(method, params)
    } catch (error) {
      this.#ending.signal.throwIfAborted()
      if (!(error instanceof ResponseError)) throw error
      const code = error.code === ErrorCodes.InvalidParams ? 'invalid_request' : 'program_failed'
      throw new CompanionError(code, `hyper: ${error.message}`, { details: { rpcCode: error.code } })
    }
  }

  /** Stops the sidecar unless the returned function is called in time. */
  expect(what: string, seconds: number): () => void {
    const timer = setTimeout(() => this.stop(`did not ${what} within ${seconds} s`), seconds * 1000).unref()
    return () => clearTimeout(timer)
  }

  /** `why` completes "hyper …", and is what the calls under way fail with. */
  stop(why: string): void {
    this.#ending.abort(new CompanionError('program_failed', `hyper ${why.replace(/\.$/, '')}.`))
  }
}
