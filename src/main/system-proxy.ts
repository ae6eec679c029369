import { powerMonitor, session } from 'electron'
import type { Client } from '../client/client.ts'
import { hasCode } from '../shared/errors.ts'
import type { Supervisor } from './supervisor.ts'

/** Electron does not say when the system's proxy changes. Asking is local, and the service hears only of changes. */
const RECHECK_MS = 15_000
/** Stands for any remote host when the rules are looked up; nothing connects to it. */
const ANY_ORIGIN = 'https://example.com'

/** Tells the service which proxy the system would use for each provider. */
export function passSystemProxy(client: Client, supervisor: Supervisor): void {
  let origins: string[] = []
  let passed = ''

  async function pass(): Promise<void> {
    const ruleFor = (origin: string): Promise<string> => session.defaultSession.resolveProxy(origin)
    const rules = await Promise.all(origins.map(async (origin) => [origin, await ruleFor(origin)] as const))
    const proxy = { rule: await ruleFor(ANY_ORIGIN), byOrigin: Object.fromEntries(rules) }
    if (JSON.stringify(proxy) === passed) return
    await client.call('providers.setSystemProxy', proxy)
    passed = JSON.stringify(proxy)
  }

  async function passForProviders(): Promise<void> {
    const providers = await client.call('providers.list', {})
    // The mmx program has no address.
    origins = providers.flatMap(({ baseUrl }) => URL.parse(baseUrl)?.origin ?? [])
    await pass()
  }

  const attempt = (work: () => Promise<void>): void => {
    if (supervisor.state.is !== 'running') return
    // A service that has gone gets the proxy when it is back.
    work().catch((error: unknown) => hasCode(error, 'service_down') || console.error(error))
  }
  supervisor.on('event', (event) => {
    if (event.type === 'ready') passed = ''
    if (event.type === 'ready' || (event.type === 'changed' && event.topic === 'settings')) attempt(passForProviders)
  })
  powerMonitor.on('resume', () => attempt(pass))
  setInterval(() => attempt(pass), RECHECK_MS)
}
