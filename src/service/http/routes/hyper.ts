import { hyperMethods } from '../../../shared/api/hyper.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerHyperRoutes(router: Router, _service: Service): void {
  router.add(hyperMethods, {})
}
