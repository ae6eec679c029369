import { createHmac } from 'node:crypto'
import type { BrowserSession } from '../../shared/desktop.ts'
import { newToken, sameToken } from '../http/token.ts'

const LINK_LIFE_MS = 15 * 60_000

/**
 * Who may call the API from a browser. While the service is down, another user can listen on its port and collect
 * what open pages send or have stored. So a token holds for one run only, and an open page derives the next from a
 * key that it keeps in memory and never sends.
 */
export class BrowserAccess {
  readonly session: BrowserSession
  readonly #authorization: string
  #links: { code: string; expiresAt: number }[] = []

  constructor(key: string = newToken()) {
    this.session = { key, run: newToken() }
    this.#authorization = `Bearer ${createHmac('sha256', key).update(this.session.run).digest('hex')}`
  }

  newLink(): string {
    const code = newToken()
    this.#links = [...this.#liveLinks(), { code, expiresAt: Date.now() + LINK_LIFE_MS }]
    return code
  }

  /** True once for each link. */
  spendLink(authorization: string | undefined): boolean {
    const live = this.#liveLinks()
    this.#links = live.filter(({ code }) => !sameToken(authorization, `Bearer ${code}`))
    return this.#links.length < live.length
  }

  allows(authorization: string | undefined): boolean {
    return sameToken(authorization, this.#authorization)
  }

  #liveLinks(): { code: string; expiresAt: number }[] {
    return this.#links.filter(({ expiresAt }) => expiresAt > Date.now())
  }
}
