import { fork, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import PQueue from 'p-queue'
import { builtFile } from '../../client/runtime.ts'
import { CompanionError, fromErrorBody } from '../../shared/errors.ts'
import type { Core } from '../core/index.ts'
import type { JobReply, JobRequest, Jobs } from './protocol.ts'

export interface PoolOptions {
  /** For messages, such as "image decoder". */
  name: string
  /** The worker's file in `out/service`. */
  entry: string
  size: number
  idleMs: number
  timeoutMs: number
  env?: NodeJS.ProcessEnv
  execArgv?: string[]
}

const MAX_WAITING = 500

/**
 * Child processes for native work, started on demand and ended when idle.
 * Each runs one job at a time, so a crash, a hang or a cancel costs that job alone.
 */
export class WorkerPool<Offered extends Jobs> {
  readonly #options: PoolOptions
  readonly #core: Core
  readonly #queue: PQueue
  readonly #alive = new Set<ChildProcess>()
  readonly #idle = new Map<ChildProcess, NodeJS.Timeout>()

  constructor(core: Core, options: PoolOptions) {
    this.#options = options
    this.#core = core
    this.#queue = new PQueue({ concurrency: options.size })
    core.onClose(() => Promise.all([...this.#alive].map((worker) => this.#end(worker))))
  }

  async run<Job extends keyof Offered & string>(
    job: Job,
    input: Parameters<Offered[Job]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Offered[Job]>>> {
    if (this.#queue.size >= MAX_WAITING) {
      throw new CompanionError(
        'busy',
        `The ${this.#options.name} has ${MAX_WAITING} images waiting. Try again shortly.`,
      )
    }
    const reply = await this.#queue.add(() => this.#dispatch({ job, input }, signal), { signal })
    if ('error' in reply) throw fromErrorBody(reply.error)
    return reply.result as Awaited<ReturnType<Offered[Job]>>
  }

  async #dispatch(request: JobRequest, signal?: AbortSignal): Promise<JobReply> {
    const { name, timeoutMs, idleMs } = this.#options
    const worker = this.#take()
    const { promise, resolve, reject } = Promise.withResolvers<JobReply>()
    const fail = (why: string): void => reject(new CompanionError('worker_failed', `The ${name} ${why}.`))
    const onExit = (code: number | null, killedBy: string | null): void => fail(`crashed (${killedBy ?? code})`)
    const onError = (error: Error): void => fail(`could not run (${error.message})`)
    const onAbort = (): void => reject(new CompanionError('cancelled', 'Cancelled.'))
    const timer = setTimeout(() => fail(`gave no answer within ${timeoutMs / 1000} s`), timeoutMs)
    worker.once('message', resolve).once('exit', onExit).once('error', onError)
    signal?.addEventListener('abort', onAbort)
    // A failed send means that the worker died, which `exit` reports with its cause.
    worker.send(request, () => {})
    try {
      const reply = await promise
      this.#idle.set(worker, setTimeout(() => void this.#end(worker), idleMs).unref())
      return reply
    } catch (error) {
      void this.#end(worker)
      throw error
    } finally {
      clearTimeout(timer)
      worker.off('exit', onExit).off('error', onError)
      signal?.removeEventListener('abort', onAbort)
    }
  }

  #take(): ChildProcess {
    // The most recently used one, so that spare workers reach their idle time.
    const rested = [...this.#idle.keys()].at(-1)
    if (!rested) return this.#spawn()
    this.#wake(rested)
    return rested
  }

  #wake(worker: ChildProcess): void {
    clearTimeout(this.#idle.get(worker))
    this.#idle.delete(worker)
  }

  #spawn(): ChildProcess {
    const { name, entry, env, execArgv = [] } = this.#options
    const worker = fork(builtFile('service', entry), {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      env: { ...process.env, ...env },
      execArgv,
      windowsHide: true,
    } as Parameters<typeof fork>[2])
    this.#alive.add(worker)
    worker.stderr?.setEncoding('utf8').on('data', (output: string) => this.#core.log.warn({ output }, name))
    worker.on('error', (error) => this.#core.log.warn({ err: error }, name))
    worker.once('exit', () => {
      this.#wake(worker)
      this.#alive.delete(worker)
    })
    return worker
  }

  async #end(worker: ChildProcess): Promise<void> {
    this.#wake(worker)
    if (this.#alive.delete(worker) && worker.kill('SIGKILL')) await once(worker, 'exit')
  }
}
