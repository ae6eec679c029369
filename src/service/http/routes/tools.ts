import { toolMethods } from '../../../shared/api/tools.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerToolRoutes(router: Router, _service: Service): void {
  router.add(toolMethods, {})
}
