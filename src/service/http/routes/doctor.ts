import { doctorMethods } from '../../../shared/api/doctor.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerDoctorRoutes(router: Router, service: Service): void {
  router.add(doctorMethods, {
    'doctor.check': async ({ home }) => (await import('../../doctor/index.ts')).checkAll(service, home),
    'doctor.fix': async ({ home, ids }) => (await import('../../doctor/index.ts')).repair(service, home, ids),
    'doctor.diagnostics': async ({ home }) => ({
      text: await (await import('../../doctor/diagnostics.ts')).writeDiagnostics(service, home),
    }),
  })
}
