import { existsSync, readFileSync, rmSync } from 'node:fs'
import path from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { z } from 'zod'
import type { Page } from '../../shared/desktop.ts'
import type { Core } from '../core/index.ts'
import type { Router } from '../http/router.ts'
import type { BrowserPort } from './browser-port.ts'

const openPortSchema = z.object({ port: z.int().min(1), key: z.string().min(32) })
type OpenPort = z.infer<typeof openPortSchema>

/** Opens the browser port on request, and again after a restart, so that open pages carry on. */
export class BrowserHost {
  readonly #router: Router
  /** Exists for as long as the port should be open. */
  readonly #file: string
  #opening: Promise<BrowserPort | undefined> = Promise.resolve(undefined)

  constructor(core: Core, router: Router) {
    this.#router = router
    this.#file = path.join(core.home, 'browser.json')
    core.onClose(async () => (await this.#opening)?.close())
    if (!existsSync(this.#file)) return
    this.#opening = this.#reopen().catch((error: unknown) => {
      core.log.warn({ err: error }, 'the browser port could not be opened again')
      rmSync(this.#file, { force: true })
      return undefined
    })
  }

  async link(page?: Page): Promise<string> {
    const opening = this.#opening.then((open) => open ?? this.#open())
    this.#opening = opening.catch(() => undefined)
    const { port, newLink } = await opening
    return `http://127.0.0.1:${port}/?link=${newLink()}${page ? `#/${page}` : ''}`
  }

  async #reopen(): Promise<BrowserPort> {
    return this.#open(openPortSchema.parse(JSON.parse(readFileSync(this.#file, 'utf8'))))
  }

  async #open(earlier?: OpenPort): Promise<BrowserPort> {
    const { openBrowserPort } = await import('./browser-port.ts')
    const close = (): void => {
      this.#opening = Promise.resolve(undefined)
      open.close()
      rmSync(this.#file, { force: true })
    }
    const open = await openBrowserPort(this.#router, close, earlier)
    try {
      await writeFileAtomic(this.#file, JSON.stringify({ port: open.port, key: open.key }), { mode: 0o600 })
    } catch (error) {
      open.close()
      throw error
    }
    return open
  }
}
