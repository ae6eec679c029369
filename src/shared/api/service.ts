import { z } from 'zod'
import type { Settings } from '../settings/index.ts'
import { method } from './method.ts'

/** Something the user should hear about once, such as a dead key or a file that was set aside. */
export interface Notice {
  /** Raising the same id again replaces the notice. */
  id: string
  code:
    | 'key_dead'
    | 'quota_spent'
    | 'keychain_missing'
    | 'keychain_locked'
    | 'data_set_aside'
    | 'settings_mistake'
    | 'dsh_problem'
  /** The provider, file or dsh home concerned, for translated text. */
  subject: string
  message: string
}

export interface ServiceStatus {
  version: string
  protocol: number
  pid: number
  node: string
  platform: string
  home: string
  startedAt: number
  /** Readings and searches under way. */
  working: number
  notices: Notice[]
}

/** What a window must fetch again. */
export type Topic = 'status' | 'settings' | 'history' | 'providers' | 'mmx' | 'dsh' | 'backups' | 'hyper'

export type ServiceEvent =
  { type: 'ready' } | { type: 'changed'; topic: Topic } | { type: 'notice'; notice: Notice } | { type: 'stopping' }

export const serviceMethods = {
  'service.status': method<ServiceStatus>()(z.object({})),
  'service.stop': method<null>()(z.object({})),
  /** Streams events until the caller leaves or the service stops. */
  'service.events': method<null, ServiceEvent>()(z.object({})),
  'service.dismissNotice': method<null>()(z.object({ id: z.string() })),
  'settings.get': method<Settings>()(z.object({})),
  /** `key` is a dotted path such as `history.enabled`, or its parts. With no `value` the default comes back. */
  'settings.set': method<Settings>()(
    z.object({ key: z.union([z.string(), z.array(z.string())]), value: z.unknown().optional() }),
  ),
}
