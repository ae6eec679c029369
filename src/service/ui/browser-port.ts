import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import type { Router } from '../http/router.ts'
import { BrowserAccess } from './browser-access.ts'
import { createBrowserApp } from './browser-app.ts'

export interface BrowserPort {
  port: number
  key: string
  newLink: () => string
  /** Whether a page holds a call, as a visible one always does. */
  inUse: () => boolean
  close: () => void
}

/** Listens on loopback. `onUse` fires as each call from a signed-in page ends. */
export async function openBrowserPort(
  router: Router,
  onUse: () => void,
  earlier?: Pick<BrowserPort, 'port' | 'key'>,
): Promise<BrowserPort> {
  const access = new BrowserAccess(earlier?.key)
  const listener = getRequestListener(createBrowserApp(router, access).fetch)
  let calls = 0
  const server = createServer((request, response) => {
    if (access.allows(request.headers.authorization)) {
      calls++
      response.once('close', () => {
        calls--
        onUse()
      })
    }
    void listener(request, response)
  })
  await once(server.listen(earlier?.port ?? 0, '127.0.0.1'), 'listening')

  return {
    port: (server.address() as AddressInfo).port,
    key: access.session.key,
    newLink: () => access.newLink(),
    inUse: () => calls > 0,
    close: () => server.close().closeAllConnections(),
  }
}
