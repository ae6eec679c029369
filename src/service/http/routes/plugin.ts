import { pluginMethods } from '../../../shared/api/plugin.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerPluginRoutes(router: Router, _service: Service): void {
  router.add(pluginMethods, {})
}
