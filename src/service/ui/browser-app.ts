import { serveStatic } from '@hono/node-server/serve-static'
import { Hono, type HonoRequest } from 'hono'
import { builtFile } from '../../client/runtime.ts'
import { SESSION_PATH, WINDOW_HEADERS } from '../../shared/desktop.ts'
import type { Router } from '../http/router.ts'
import type { BrowserAccess } from './browser-access.ts'

/** Any port, since an SSH tunnel may change it. A rebound DNS name is what this keeps out. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/

/** The window's files for anyone on this machine, and the API for pages that came by a link. */
export function createBrowserApp(router: Router, access: BrowserAccess): Hono {
  const unauthorized = (): Response =>
    router.reply({
      error: {
        code: 'unauthorized',
        message: 'This link has been used or has expired. Run "dsh-companion ui" for a new one.',
        details: { run: access.session.run },
      },
    })

  return new Hono()
    .use(async (c, next) => {
      if (isOwnPage(c.req)) await next()
      else c.res = router.reply({ error: { code: 'forbidden', message: 'The call comes from another site.' } })
      for (const [name, value] of Object.entries(WINDOW_HEADERS)) c.res.headers.set(name, value)
      c.res.headers.set('cache-control', c.req.path.startsWith('/assets/') && c.res.ok ? 'max-age=86400' : 'no-store')
    })
    .post(SESSION_PATH, (c) => {
      const given = c.req.header('authorization')
      return access.allows(given) || access.spendLink(given) ? router.reply({ result: access.session }) : unauthorized()
    })
    .all('/v1/*', (c) => (access.allows(c.req.header('authorization')) ? router.app.fetch(c.req.raw) : unauthorized()))
    .get('*', serveStatic({ root: builtFile('renderer') }))
}

function isOwnPage(request: HonoRequest): boolean {
  const host = request.header('host') ?? ''
  const origin = request.header('origin')
  return LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host}`)
}
