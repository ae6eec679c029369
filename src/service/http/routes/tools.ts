import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerToolRoutes(_router: Router, _service: Service): void {}
