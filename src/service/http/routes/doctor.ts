import { doctorMethods } from '../../../shared/api/doctor.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerDoctorRoutes(router: Router, _service: Service): void {
  router.add(doctorMethods, {} as never)
}
