import { once } from 'node:events'
import { uiMethods } from '../../../shared/api/ui.ts'
import type { Service } from '../../compose.ts'
import { readAutostart, rememberDesktop, setAutostart } from '../../system/autostart.ts'
import { readLauncher, setLauncher } from '../../system/launcher.ts'
import { BrowserHost } from '../../ui/browser-host.ts'
import { Windows } from '../../ui/windows.ts'
import type { Router } from '../router.ts'

export function registerUiRoutes(router: Router, { core }: Service): void {
  const browser = new BrowserHost(core, router)
  const windows = new Windows(browser)
  router.add(uiMethods, {
    'ui.link': async ({ page }) => ({ url: await browser.link(page) }),
    'ui.open': ({ page, launch }) => windows.open(page, launch),
    'ui.attachDesktop': async ({ command }, { signal, emit }) => {
      const left = once(signal, 'abort')
      const detach = windows.attachDesktop(emit)
      await rememberDesktop(core.home, command).catch((error: unknown) =>
        core.log.warn({ err: error }, 'the login entry could not follow the tray app'),
      )
      await left
      detach()
      return null
    },
    'system.autostart': () => readAutostart(core.home),
    'system.setAutostart': ({ enabled }) => setAutostart(core.home, enabled),
    'system.command': readLauncher,
    'system.setCommand': ({ installed }) => setLauncher(installed),
  })
}
