import { readFileSync, rmSync, statSync, utimes } from 'node:fs'
import path from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { z } from 'zod'
import type { Page } from '../../shared/desktop.ts'
import type { Core } from '../core/index.ts'
import type { Router } from '../http/router.ts'
import type { BrowserPort } from './browser-port.ts'

/** Long enough for a tab to wait in the background through a working day. */
const IDLE_MS = 12 * 3_600_000

const openPortSchema = z.object({ port: z.int().min(1), key: z.string().min(32) })
type OpenPort = z.infer<typeof openPortSchema>

/** Opens the browser port on request, and again after a restart so that open pages carry on, until it lies unused. */
export class BrowserHost {
  readonly #router: Router
  /** Exists while the port should be open. Its time is that of the last use. */
  readonly #file: string
  #opening: Promise<BrowserPort | undefined> = Promise.resolve(undefined)
  #idle: NodeJS.Timeout | undefined

  constructor(core: Core, router: Router) {
    this.#router = router
    this.#file = path.join(core.home, 'browser.json')
    core.onClose(async () => {
      const open = await this.#opening
      clearTimeout(this.#idle)
      open?.close()
    })
    const usedAt = statSync(this.#file, { throwIfNoEntry: false })?.mtimeMs
    if (usedAt === undefined) return
    if (Date.now() - usedAt > IDLE_MS) {
      this.#forget()
      return
    }
    this.#opening = this.#reopen().catch((error: unknown) => {
      core.log.warn({ err: error }, 'the browser port could not be opened again')
      this.#forget()
      return undefined
    })
  }

  async link(page?: Page): Promise<string> {
    const opening = this.#opening.then((open) => open ?? this.#openAnew())
    this.#opening = opening.catch(() => undefined)
    const { port, newLink } = await opening
    this.#noteUse()
    return `http://127.0.0.1:${port}/?link=${newLink()}${page ? `#/${page}` : ''}`
  }

  async #reopen(): Promise<BrowserPort> {
    return this.#open(openPortSchema.parse(JSON.parse(readFileSync(this.#file, 'utf8'))))
  }

  async #openAnew(): Promise<BrowserPort> {
    const open = await this.#open()
    // On a full disk the window must still open; it only will not outlive a restart.
    await writeFileAtomic(this.#file, JSON.stringify({ port: open.port, key: open.key }), { mode: 0o600 }).catch(
      () => {},
    )
    return open
  }

  async #open(earlier?: OpenPort): Promise<BrowserPort> {
    const { openBrowserPort } = await import('./browser-port.ts')
    const open = await openBrowserPort(this.#router, () => this.#noteUse(), earlier)
    this.#idle = setTimeout(() => {
      if (open.inUse()) return this.#noteUse()
      this.#opening = Promise.resolve(undefined)
      this.#idle = undefined
      open.close()
      this.#forget()
    }, IDLE_MS).unref()
    return open
  }

  #noteUse(): void {
    this.#idle?.refresh()
    utimes(this.#file, new Date(), new Date(), () => {})
  }

  #forget(): void {
    rmSync(this.#file, { force: true })
  }
}
