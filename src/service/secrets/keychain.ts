import { messageOf } from '../../shared/errors.ts'

type Keytar = typeof import('keytar')

export type Outcome<Value> = { value: Value } | { problem: 'locked' | 'missing'; why: string }

/** On Linux every other failure means that no secret service, or no keyring in it, exists. */
const LOCKED_ON_LINUX = /locked|dismissed|timeout|timed out/i

/** keytar, with a limit on time: a locked keychain may wait on a prompt for ever. */
export class Keychain {
  #last: Promise<unknown> = Promise.resolve()
  #overdue = false

  /** Calls run one at a time, since each that waits on a prompt holds one of Node's four I/O threads. */
  async call<Value>(limitMs: number, work: (keytar: Keytar) => Promise<Value>): Promise<Outcome<Value>> {
    const waiting = { problem: 'locked', why: 'it is waiting for an answer to its prompt' } as const
    if (this.#overdue) return waiting
    let keytar: Keytar
    try {
      keytar = (await import('keytar')).default
    } catch (error) {
      return { problem: 'missing', why: messageOf(error) }
    }

    const { promise, resolve } = Promise.withResolvers<Outcome<Value>>()
    let abandoned = false
    const timer = setTimeout(() => {
      abandoned = this.#overdue = true
      resolve(waiting)
    }, limitMs)
    this.#last = this.#last.then(async () => {
      if (!abandoned) resolve(await work(keytar).then((value) => ({ value }), toProblem))
      clearTimeout(timer)
      this.#overdue = false
    })
    return promise
  }
}

function toProblem(error: unknown): Outcome<never> {
  const why = messageOf(error)
  const locked =
    process.platform === 'linux' ? LOCKED_ON_LINUX.test(why) : !/could not be found|logon session/i.test(why)
  return { problem: locked ? 'locked' : 'missing', why }
}
