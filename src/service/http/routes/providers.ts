import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerProviderRoutes(router: Router, _service: Service): void {
  router.add({}, {})
}
