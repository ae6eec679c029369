import { dshMethods } from '../../../shared/api/dsh.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

const actions = (): Promise<typeof import('../../dsh/actions.ts')> => import('../../dsh/actions.ts')

export function registerDshRoutes(router: Router, service: Service): void {
  const { dsh } = service
  router.add(dshMethods, {
    'dsh.homes': async () => {
      const { describeHome } = await import('../../dsh/status.ts')
      return dsh.homes.listed.map((home) => describeHome(dsh, home))
    },
    'dsh.addHome': async ({ home }) => (await actions()).addHome(dsh, home),
    'dsh.forgetHome': async ({ home }) => (await actions()).forgetHome(dsh, home),
    'dsh.previewConnect': async ({ home }) => (await actions()).previewConnect(dsh, home),
    'dsh.connect': async ({ home }) => (await actions()).connect(dsh, home),
    'dsh.disconnect': async ({ home }) => (await actions()).disconnect(dsh, home),
    'dsh.switchPlugin': async (choice) => (await actions()).switchPlugin(dsh, choice),
    'dsh.uninstall': async ({ purge }) => (await import('../../dsh/uninstall.ts')).uninstall(service, purge),
  })
}
