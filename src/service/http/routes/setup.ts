import { setupMethods } from '../../../shared/api/setup.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerSetupRoutes(router: Router, _service: Service): void {
  router.add(setupMethods, {})
}
