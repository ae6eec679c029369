import { EventEmitter } from 'node:events'
import { watch, type FSWatcher } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Client } from '../client/client.ts'
import { discoveryFile, readDiscovery } from '../client/home.ts'
import { ensureService, findService, stopService } from '../client/launch.ts'
import type { ServiceEvent } from '../shared/api/service.ts'
import { toErrorBody, type ErrorBody } from '../shared/errors.ts'
import { APP_VERSION } from '../shared/protocol.ts'

export type ServiceState = { is: 'starting' | 'running' | 'stopped' } | { is: 'failed'; error: ErrorBody }

const MAX_CRASHES = 5
const CRASH_MEMORY_MS = 60_000
const BACKOFF_MS = 200

/** Starts or adopts the service, and starts it again after a crash, but not after a clean stop. */
export class Supervisor extends EventEmitter<{ state: [ServiceState]; event: [ServiceEvent] }> {
  state: ServiceState = { is: 'stopped' }
  readonly #client: Client
  readonly #prepare: () => Promise<void>
  readonly #watcher: FSWatcher
  #connecting: Promise<void> = Promise.resolve()
  #crashes: number[] = []
  #closed = false

  /** `prepare` runs before a service is spawned. */
  constructor(client: Client, prepare: () => Promise<void> = async () => {}) {
    super()
    this.#client = client
    this.#prepare = prepare
    // The CLI or dsh's MCP server may start the service while we are paused.
    const announcement = path.basename(discoveryFile(client.home))
    this.#watcher = watch(client.home, (_, name) => name === announcement && void this.#adopt()).on('error', () => {})
  }

  /** Resolves once the service runs or has failed to. */
  start(): Promise<void> {
    if (this.#isIdle()) {
      this.#crashes = []
      this.#connect(() => this.#launch())
    }
    return this.#connecting
  }

  /** Resolves when no start is under way. */
  settled(): Promise<void> {
    return this.#connecting
  }

  /** Stops the service for good. */
  async close(): Promise<void> {
    this.#closed = true
    this.#watcher.close()
    await this.#connecting
    await stopService(this.#client)
  }

  #isIdle(): boolean {
    return !this.#closed && (this.state.is === 'stopped' || this.state.is === 'failed')
  }

  async #adopt(): Promise<void> {
    if (!this.#isIdle()) return
    const status = await findService(this.#client).catch(() => undefined)
    if (status && this.#isIdle()) this.#connect(async () => {})
  }

  async #launch(): Promise<void> {
    const running = await findService(this.#client)
    if (running?.version === APP_VERSION) return
    // After an update, the files beneath the old service are gone.
    if (running) await stopService(this.#client)
    await this.#prepare()
    if (!this.#closed) await ensureService(this.#client)
  }

  #connect(launch: () => Promise<void>): void {
    this.#enter({ is: 'starting' })
    this.#connecting = launch().then(
      () => new Promise((connected) => void this.#follow(connected)),
      (error: unknown) => this.#enter({ is: 'failed', error: toErrorBody(error) }),
    )
  }

  async #follow(connected: () => void): Promise<void> {
    let stopping = false
    const onEvent = (event: ServiceEvent): void => {
      if (event.type === 'stopping') stopping = true
      if (event.type === 'ready') {
        this.#enter({ is: 'running' })
        connected()
      }
      this.emit('event', event)
    }
    const error = await this.#client.call('service.events', {}, { onEvent }).then(() => undefined, toErrorBody)
    if (stopping || this.#closed || !readDiscovery(this.#client.home)) {
      this.#enter({ is: 'stopped' })
      void this.#adopt()
    } else if (error && error.code !== 'service_down') {
      this.#enter({ is: 'failed', error })
    } else {
      this.#recover()
    }
    connected()
  }

  #recover(): void {
    const now = Date.now()
    this.#crashes = [...this.#crashes.filter((at) => now - at < CRASH_MEMORY_MS), now]
    const count = this.#crashes.length
    if (count < MAX_CRASHES) return this.#connect(() => sleep(BACKOFF_MS * (count - 1)).then(() => this.#launch()))
    const message = `The service crashed ${count} times in a minute. Its log is in ${path.join(this.#client.home, 'logs')}.`
    this.#enter({ is: 'failed', error: { code: 'service_down', message } })
  }

  #enter(state: ServiceState): void {
    this.state = state
    this.emit('state', state)
  }
}
