import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { app, net, protocol } from 'electron'
import { builtFile } from '../client/runtime.ts'
import { WINDOW_HEADERS } from '../shared/desktop.ts'

const SCHEME = 'companion'
export const APP_URL = `${SCHEME}://app/`

/** Set by `npm run dev`. */
const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL

/** Must run before the app is ready. */
export function declareAppProtocol(): void {
  protocol.registerSchemesAsPrivileged([
    {
      scheme: SCHEME,
      privileges: { standard: true, secure: true, supportFetchAPI: true, stream: true, codeCache: true },
    },
  ])
}

/** Gives the window the same shape as the browser port: its files at the root, the API under /v1. */
export function serveAppProtocol(api: (request: Request) => Promise<Response>): void {
  protocol.handle(SCHEME, async (request) => {
    const { pathname, search } = new URL(request.url)
    if (!request.url.startsWith(APP_URL)) return new Response(null, { status: 403 })
    if (pathname.startsWith('/v1/')) return api(request)
    if (devServer) return net.fetch(devServer + pathname + search)
    // The URL parser has resolved every dot segment, and nothing is decoded that could make new ones.
    const file = path.join(builtFile('renderer'), pathname === '/' ? 'index.html' : pathname)
    const found = await net.fetch(pathToFileURL(file).href).catch(() => new Response(null, { status: 404 }))
    const headers = { ...WINDOW_HEADERS, 'content-type': found.headers.get('content-type') ?? '' }
    return new Response(found.body, { status: found.status, headers })
  })
}
