import { messageOf } from '../../shared/errors.ts'
import type { Core } from '../core/index.ts'
import { WorkerPool } from '../workers/pool.ts'
import type { jobs, Outcome } from './jobs.ts'

type Jobs = typeof jobs
type Reply = Outcome<string | null>

const WAITING: Reply = { problem: 'locked', why: 'it is waiting for an answer to its prompt' }

/**
 * The keychain, in a process that lives for one run of calls. In the service itself, a call that waits on a prompt
 * could never be ended, and libsecret would not recover from a restart of the keyring.
 */
export class Keychain {
  readonly #pool: WorkerPool<Jobs>
  #last: Promise<unknown> = Promise.resolve()
  #overdue = false

  constructor(core: Core) {
    // The long timeout leaves a prompt on the screen after its caller has been told that the keychain is locked.
    this.#pool = new WorkerPool(core, {
      name: 'keychain',
      entry: 'keychain-worker.js',
      size: 1,
      idleMs: 0,
      timeoutMs: 120_000,
    })
  }

  /** Answers within `limitMs`, and at once while an earlier call is still unanswered. */
  call<Job extends keyof Jobs>(job: Job, input: Parameters<Jobs[Job]>[0], limitMs: number): Promise<Reply> {
    if (this.#overdue) return Promise.resolve(WAITING)
    const { promise, resolve } = Promise.withResolvers<Reply>()
    let abandoned = false
    const timer = setTimeout(() => {
      abandoned = this.#overdue = true
      resolve(WAITING)
    }, limitMs)
    const unknown = (error: unknown): Reply => ({ problem: 'locked', why: messageOf(error) })
    this.#last = this.#last.then(async () => {
      if (!abandoned) resolve(await this.#pool.run(job, input).catch(unknown))
      clearTimeout(timer)
      this.#overdue = false
    })
    return promise
  }
}
