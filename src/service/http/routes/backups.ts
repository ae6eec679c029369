import { backupMethods } from '../../../shared/api/backups.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerBackupRoutes(router: Router, _service: Service): void {
  router.add(backupMethods, {} as never)
}
