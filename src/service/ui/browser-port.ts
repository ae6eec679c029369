import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import type { Router } from '../http/router.ts'
import { BrowserAccess, LINK_LIFE_MS } from './browser-access.ts'
import { createBrowserApp } from './browser-app.ts'

export interface BrowserPort {
  port: number
  key: string
  newLink: () => string
  close: () => void
}

/** Listens on loopback. An open page always holds a call, so `onIdle` means that no page or live link is left. */
export async function openBrowserPort(
  router: Router,
  onIdle: () => void,
  earlier?: Pick<BrowserPort, 'port' | 'key'>,
): Promise<BrowserPort> {
  const access = new BrowserAccess(earlier?.key)
  const server = createServer()
  await once(server.listen(earlier?.port ?? 0, '127.0.0.1'), 'listening')

  let calls = 0
  const idle = setTimeout(() => calls === 0 && onIdle(), LINK_LIFE_MS).unref()
  const listener = getRequestListener(createBrowserApp(router, access).fetch)
  server.on('request', (request, response) => {
    if (access.allows(request.headers.authorization)) {
      calls++
      response.once('close', () => {
        calls--
        idle.refresh()
      })
    }
    void listener(request, response)
  })

  return {
    port: (server.address() as AddressInfo).port,
    key: access.session.key,
    newLink() {
      idle.refresh()
      return access.newLink()
    },
    close() {
      clearTimeout(idle)
      server.close().closeAllConnections()
    },
  }
}
