import { hyperProfileMethods, hyperSetupMethods } from '../../../shared/api/hyper.ts'
import type { Service } from '../../compose.ts'
import { commandOf, installedProfiles } from '../../sidecar/status.ts'
import type { Supervisor } from '../../sidecar/supervisor.ts'
import type { Router } from '../router.ts'

const profiles = (): Promise<typeof import('../../sidecar/profiles.ts')> => import('../../sidecar/profiles.ts')

/** Until a hyper profile is installed, only status and install are routed and no sidecar code is loaded. */
export function registerHyperRoutes(router: Router, service: Service): void {
  const { core, dsh } = service
  let loaded: Supervisor | undefined
  const supervisor = async (): Promise<Supervisor> => {
    const { Supervisor } = await import('../../sidecar/supervisor.ts')
    return (loaded ??= new Supervisor(service))
  }

  router.add(hyperSetupMethods, {
    'hyper.status': () => ({
      profiles: installedProfiles(core.settings.current),
      command: commandOf(core.settings.current),
      running: loaded?.running ?? 0,
    }),
    'hyper.install': async (choice) => (await profiles()).installHyper(dsh, choice),
  })

  const routeTheRest = (): (() => void) =>
    router.add(hyperProfileMethods, {
      'hyper.uninstall': async (choice) => ({ removed: await (await profiles()).uninstallHyper(dsh, choice) }),
      'hyper.check': async () => (await import('../../sidecar/check.ts')).checkProgram(core.settings.current),
      'hyper.call': async (input, call) => (await supervisor()).call(input, call),
      'hyper.watch': async (input, call) => (await supervisor()).watch(input, call),
      'hyper.submit': async (input, call) => (await supervisor()).submit(input, call),
    })

  let unroute: (() => void) | undefined
  const followSettings = (): void => {
    if (core.settings.current.hyper.profiles.length > 0) unroute ??= routeTheRest()
    else if (unroute) {
      unroute()
      unroute = undefined
      void loaded?.stopAll('was uninstalled')
    }
  }
  core.settings.onChange(followSettings)
  followSettings()
  if (unroute) {
    profiles()
      .then(({ refreshBundles }) => refreshBundles(dsh))
      .catch((error: unknown) => core.log.warn({ err: error }, 'could not update the hyper plugin'))
  }
}
