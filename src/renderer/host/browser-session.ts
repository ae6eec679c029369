import { SESSION_PATH, type BrowserSession } from '../../shared/desktop.ts'
import type { ErrorBody } from '../../shared/errors.ts'

// A header, because cookies are shared with every other port of this machine. Storage is not.
const TOKEN_ITEM = 'token'

export type Send = (path: string, init: RequestInit) => Promise<Response>

/** Signs in with the one-time link, or with what an earlier page stored, and follows the service through restarts. */
export function openBrowserSession(link: string | null): Send {
  // In memory only: whoever takes the port while the service is down can read this page's storage.
  let key: string | undefined
  let token = localStorage.getItem(TOKEN_ITEM)

  async function enterRun(session: BrowserSession): Promise<void> {
    key = session.key
    token = await sign(session)
    localStorage.setItem(TOKEN_ITEM, token)
  }

  async function signIn(): Promise<void> {
    for (const credential of [link, token].filter((known) => known !== null)) {
      const response = await fetchAs(credential, SESSION_PATH, { method: 'POST' })
      if (response.ok) return enterRun(((await response.json()) as { result: BrowserSession }).result)
    }
  }

  // If the service cannot be reached, the first call says so.
  const signedIn = signIn().catch(() => {})

  return async (path, init) => {
    await signedIn
    const response = await fetchAs(token, path, init)
    if (response.status !== 401 || key === undefined) return response
    const { error } = (await response.json()) as { error: ErrorBody }
    await enterRun({ key, run: String(error.details?.run) })
    return fetchAs(token, path, init)
  }
}

function fetchAs(credential: string | null, path: string, init: RequestInit): Promise<Response> {
  const headers = new Headers(init.headers)
  if (credential) headers.set('authorization', `Bearer ${credential}`)
  return fetch(path, { ...init, headers })
}

async function sign({ key, run }: BrowserSession): Promise<string> {
  const utf8 = new TextEncoder()
  const hmac = await crypto.subtle.importKey('raw', utf8.encode(key), { name: 'HMAC', hash: 'SHA-256' }, false, [
    'sign',
  ])
  const digest = new Uint8Array(await crypto.subtle.sign('HMAC', hmac, utf8.encode(run)))
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('')
}
