import { pixelMethods } from '../../../shared/api/pixels.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerPixelRoutes(router: Router, _service: Service): void {
  router.add(pixelMethods, {})
}
