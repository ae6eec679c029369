import { EventEmitter } from 'node:events'
import type { Client } from '../client/client.ts'
import type { HistoryEntry } from '../shared/api/history.ts'
import type { Notice, ServiceStatus, Topic } from '../shared/api/service.ts'
import type { Settings } from '../shared/settings/index.ts'
import type { Supervisor } from './supervisor.ts'

export type TrayState = 'ready' | 'working' | 'attention' | 'paused'

const RECENT_COUNT = 5
/** Fetched beyond the count, since failures and provider tests are left out. */
const RECENT_SPARE = 15
const TOPICS: Topic[] = ['settings', 'status', 'history']

/** What the tray shows of the service, kept current by its events. `notice` fires once for each new one. */
export class Overview extends EventEmitter<{ changed: []; notice: [Notice] }> {
  settings: Settings | undefined
  recent: HistoryEntry[] = []
  #status: ServiceStatus | undefined
  readonly #client: Client
  readonly #supervisor: Supervisor
  readonly #stale = new Set<Topic>()
  #fetching = false

  constructor(client: Client, supervisor: Supervisor) {
    super()
    this.#client = client
    this.#supervisor = supervisor
    supervisor.on('state', () => this.emit('changed'))
    supervisor.on('event', (event) => {
      if (event.type === 'ready') void this.#refresh(TOPICS)
      if (event.type === 'changed' && TOPICS.includes(event.topic)) void this.#refresh([event.topic])
    })
  }

  get running(): boolean {
    return this.#supervisor.state.is === 'running'
  }

  get notices(): Notice[] {
    return (this.running && this.#status?.notices) || []
  }

  get state(): TrayState {
    const { is } = this.#supervisor.state
    if (is === 'stopped') return 'paused'
    if (is === 'starting' || (is === 'running' && this.#status?.working)) return 'working'
    return is === 'failed' || this.notices.length > 0 ? 'attention' : 'ready'
  }

  /** One fetch at a time, so a burst of events costs little and an old answer never overtakes a new one. */
  async #refresh(topics: Topic[]): Promise<void> {
    for (const topic of topics) this.#stale.add(topic)
    if (this.#fetching) return
    this.#fetching = true
    for (const topic of this.#stale) {
      this.#stale.delete(topic)
      // It fails only when the service has gone, and the next one's `ready` fetches everything.
      await this.#fetch(topic).catch(() => {})
      this.emit('changed')
    }
    this.#fetching = false
  }

  async #fetch(topic: Topic): Promise<void> {
    if (topic === 'settings') {
      this.settings = await this.#client.call('settings.get', {})
    } else if (topic === 'history') {
      const { entries } = await this.#client.call('history.list', { limit: RECENT_COUNT + RECENT_SPARE })
      this.recent = entries.filter(({ by, kind }) => by && kind !== 'test').slice(0, RECENT_COUNT)
    } else {
      const known = new Set(this.#status?.notices.map(({ id }) => id))
      this.#status = await this.#client.call('service.status', {})
      for (const notice of this.#status.notices) if (!known.has(notice.id)) this.emit('notice', notice)
    }
  }
}
