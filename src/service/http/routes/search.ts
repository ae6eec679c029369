import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerSearchRoutes(router: Router, _service: Service): void {
  router.add({}, {})
}
