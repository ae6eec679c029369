import { backupMethods } from '../../../shared/api/backups.ts'
import { createSnapshot, listSnapshots } from '../../backups/timeline.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerBackupRoutes(router: Router, { dsh }: Service): void {
  router.add(backupMethods, {
    'backup.list': (query) => listSnapshots(dsh, query),
    'backup.create': ({ home, label }) => createSnapshot(dsh, home, label),
    'backup.diff': async (query) => (await import('../../backups/actions.ts')).diffSnapshot(dsh, query, query.against),
    'backup.restore': async (query) => (await import('../../backups/actions.ts')).restoreSnapshot(dsh, query),
  })
}
