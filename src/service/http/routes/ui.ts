import { uiMethods } from '../../../shared/api/ui.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerUiRoutes(router: Router, _service: Service): void {
  router.add(uiMethods, {})
}
