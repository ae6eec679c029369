import { once } from 'node:events'
import { serviceMethods } from '../../../shared/api/service.ts'
import { APP_VERSION, PROTOCOL_VERSION } from '../../../shared/protocol.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerServiceRoutes(router: Router, { core, stop }: Service): void {
  const { events, settings } = core
  const startedAt = Date.now()
  router.add(serviceMethods, {
    'service.status': () => ({
      version: APP_VERSION,
      protocol: PROTOCOL_VERSION,
      pid: process.pid,
      node: process.versions.node,
      platform: process.platform,
      home: core.home,
      startedAt,
      working: events.working,
      notices: events.notices,
    }),
    'service.stop': () => {
      stop()
      return null
    },
    'service.events': async (_, { signal, emit }) => {
      const unsubscribe = events.subscribe(emit)
      emit({ type: 'ready' })
      await once(signal, 'abort')
      unsubscribe()
      return null
    },
    'service.dismissNotice': ({ id }) => {
      events.clearNotice(id)
      return null
    },
    'settings.get': () => settings.current,
    'settings.set': ({ key, value }) => settings.set(typeof key === 'string' ? key.split('.') : key, value),
  })
}
