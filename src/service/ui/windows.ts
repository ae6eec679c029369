import { hasBrowser } from '../../client/display.ts'
import type { Opened } from '../../shared/api/ui.ts'
import type { Page } from '../../shared/desktop.ts'
import type { BrowserHost } from './browser-host.ts'

type ShowDesktop = (request: { page?: Page }) => void

/** Brings up the window in the best host at hand. */
export class Windows {
  readonly #browser: BrowserHost
  readonly #desktops = new Set<ShowDesktop>()

  constructor(browser: BrowserHost) {
    this.#browser = browser
  }

  /** Returns the undo. */
  attachDesktop(show: ShowDesktop): () => void {
    this.#desktops.add(show)
    return () => void this.#desktops.delete(show)
  }

  async open(page: Page | undefined, launch: boolean): Promise<Opened> {
    for (const show of this.#desktops) show({ page })
    if (this.#desktops.size > 0) return { shown: 'desktop' }
    const url = await this.#browser.link(page)
    if (!launch || !hasBrowser()) return { shown: 'link', url }
    const { default: open } = await import('open')
    return open(url).then(
      () => ({ shown: 'browser', url }),
      () => ({ shown: 'link', url }),
    )
  }
}
