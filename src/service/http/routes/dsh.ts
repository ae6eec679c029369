import { dshMethods } from '../../../shared/api/dsh.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerDshRoutes(router: Router, _service: Service): void {
  router.add(dshMethods, {} as never)
}
