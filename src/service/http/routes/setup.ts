import { setupMethods } from '../../../shared/api/setup.ts'
import type { Service } from '../../compose.ts'
import { accountOf } from '../../mmx/account.ts'
import type { MmxSetup } from '../../mmx/setup.ts'
import type { Router } from '../router.ts'

export function registerSetupRoutes(router: Router, service: Service): void {
  let loaded: Promise<MmxSetup> | undefined
  const mmx = (): Promise<MmxSetup> =>
    (loaded ??= import('../../mmx/setup.ts').then(({ MmxSetup }) => new MmxSetup(service.core)))
  router.add(setupMethods, {
    'setup.findImports': async ({ environment }) =>
      (await import('../../setup/import.ts')).findImports(service, environment),
    'setup.import': async (request, call) =>
      (await import('../../setup/import.ts')).importChosen(service, request, call),
    'mmx.status': async () => (await mmx()).status(),
    'mmx.install': async (_, call) => (await mmx()).install(call),
    'mmx.login': async ({ provider }, { signal }) =>
      (await mmx()).login(await accountOf(service.providers, provider), signal),
  })
}
