import { doctorMethods } from '../../../shared/api/doctor.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerDoctorRoutes(router: Router, service: Service): void {
  router.add(doctorMethods, {
    'doctor.check': async (scope) => (await import('../../doctor/index.ts')).checkAll(service, scope),
    'doctor.fix': async ({ ids, ...scope }) => (await import('../../doctor/index.ts')).repair(service, scope, ids),
    'doctor.diagnostics': async (scope) => ({
      text: await (await import('../../doctor/diagnostics.ts')).writeDiagnostics(service, scope),
    }),
  })
}
