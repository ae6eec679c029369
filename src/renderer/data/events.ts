import type { ServiceEvent, Topic } from '../../shared/api/service.ts'
import { hasCode } from '../../shared/errors.ts'
import { call } from '../host/index.ts'
import { refresh } from './queries.ts'
import { Store } from './store.ts'

const FIRST_RETRY_MS = 250
const LAST_RETRY_MS = 2000

const affected: Record<Topic, string[]> = {
  status: ['service.status'],
  settings: ['settings.', 'providers.list', 'dsh.homes', 'hyper.status'],
  history: ['history.list', 'history.usage'],
  providers: ['providers.list', 'doctor.check'],
  mmx: ['mmx.status'],
  dsh: ['dsh.', 'plugin.', 'doctor.check'],
  backups: ['backup.list', 'doctor.check'],
  hyper: ['hyper.status'],
}

/** `signed-out`: a browser's link is spent, and only a new one helps. */
export const connection = new Store<'up' | 'down' | 'signed-out'>('up')

let missedEvents = false

/** Keeps the window current. A hidden window lets go: a browser has only six connections for all of its tabs. */
export function followService(): void {
  let listening: AbortController | undefined
  const follow = (): void => {
    listening?.abort()
    listening = document.hidden ? undefined : new AbortController()
    if (listening) void listen(listening.signal)
    else missedEvents = true
  }
  document.addEventListener('visibilitychange', follow)
  follow()
}

async function listen(signal: AbortSignal): Promise<void> {
  let delay = FIRST_RETRY_MS
  const onEvent = (event: ServiceEvent): void => {
    if (event.type === 'changed') void refresh(...affected[event.topic])
    if (event.type === 'notice') void refresh(...affected.status)
    if (event.type !== 'ready') return
    delay = FIRST_RETRY_MS
    if (missedEvents) void refresh('')
    connection.set('up')
  }
  while (!signal.aborted) {
    const failure = await call('service.events', {}, { signal, onEvent }).catch((error: unknown) => error)
    if (signal.aborted) return
    missedEvents = true
    connection.set(hasCode(failure, 'unauthorized') ? 'signed-out' : 'down')
    await new Promise((resolve) => setTimeout(resolve, delay))
    delay = Math.min(delay * 2, LAST_RETRY_MS)
  }
}
