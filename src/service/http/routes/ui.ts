import { once } from 'node:events'
import { uiMethods } from '../../../shared/api/ui.ts'
import type { Service } from '../../compose.ts'
import { BrowserHost } from '../../ui/browser-host.ts'
import { Windows } from '../../ui/windows.ts'
import type { Router } from '../router.ts'

export function registerUiRoutes(router: Router, { core }: Service): void {
  const browser = new BrowserHost(core, router)
  const windows = new Windows(browser)
  const { 'ui.link': link, 'ui.open': open, 'ui.attachDesktop': attach } = uiMethods
  router.add(
    { 'ui.link': link, 'ui.open': open, 'ui.attachDesktop': attach },
    {
      'ui.link': async ({ page }) => ({ url: await browser.link(page) }),
      'ui.open': ({ page, launch }) => windows.open(page, launch),
      'ui.attachDesktop': async (_, { signal, emit }) => {
        const detach = windows.attachDesktop(emit)
        await once(signal, 'abort')
        detach()
        return null
      },
    },
  )
}
