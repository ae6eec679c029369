import { createHmac } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, utimesSync } from 'node:fs'
import { createServer, request } from 'node:http'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createCompanion } from '../support/companion.ts'

const companion = createCompanion()
const portFile = path.join(companion.home, 'browser.json')
beforeAll(() => companion.start())
afterAll(() => companion.close())

async function send(origin, pathname, { method = 'POST', token, headers = {} } = {}) {
  const { hostname, port } = new URL(origin)
  const authorization = token ? { authorization: `Bearer ${token}` } : {}
  const outgoing = request({
    hostname,
    port,
    path: pathname,
    method,
    agent: false,
    headers: { ...authorization, ...headers },
  })
  const [response] = await once(outgoing.end(), 'response')
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}

const tokenOf = ({ key, run }) => createHmac('sha256', key).update(run).digest('hex')

async function signIn() {
  const { origin, searchParams } = new URL((await companion.client.call('ui.link', {})).url)
  const link = searchParams.get('link')
  const session = JSON.parse((await send(origin, '/session', { token: link })).body).result
  return { origin, link, key: session.key, token: tokenOf(session) }
}

describe('the browser port', () => {
  test('opens only when "ui" asks, on loopback', async () => {
    expect(existsSync(portFile)).toBe(false)
    const { stdout } = await companion.ok(['ui', '--no-open'])
    expect(stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?link=[\w-]{43}$/)
    const page = await send(stdout, '/', { method: 'GET' })
    expect(page.status).toBe(200)
    expect(page.headers['content-security-policy']).toMatch(/default-src 'none'; script-src 'self';/)
    expect(page.headers['set-cookie']).toBeUndefined()
  })

  test('a link works once, and is no token', async () => {
    const { origin, link, token } = await signIn()
    expect((await send(origin, '/v1/service.status', { token })).status).toBe(200)
    expect((await send(origin, '/session', { token: link })).status).toBe(401)
    const unspent = new URL((await companion.client.call('ui.link', {})).url).searchParams.get('link')
    expect((await send(origin, '/v1/service.status', { token: unspent })).status).toBe(401)
  })

  test('refuses a call with no token, a foreign Host or a foreign Origin', async () => {
    const { origin, token } = await signIn()
    const status = async (options) => (await send(origin, '/v1/settings.get', options)).status
    expect(await status({ token, headers: { origin } })).toBe(200)
    expect(await status({})).toBe(401)
    expect(await status({ token: 'wrong' })).toBe(401)
    expect(await status({ token, headers: { host: 'rebound.example' } })).toBe(403)
    expect(await status({ token, headers: { host: '127.0.0.1.rebound.example' } })).toBe(403)
    for (const foreign of ['https://site.example', 'http://127.0.0.1:1', 'null']) {
      expect(await status({ token, headers: { origin: foreign } }), foreign).toBe(403)
    }
    expect((await send(origin, '/', { method: 'GET', headers: { host: 'rebound.example' } })).status).toBe(403)
  })

  test("serves no file but the window's", async () => {
    const { origin } = await signIn()
    for (const outside of [
      '/../cli/index.js',
      '/%2e%2e/cli/index.js',
      '/..%2fcli%2findex.js',
      '/..%5ccli%5cindex.js',
    ]) {
      expect((await send(origin, outside, { method: 'GET' })).status, outside).toBeOneOf([400, 404])
    }
  })

  test('comes back after a restart, where only the key gives a new token', async () => {
    const { origin, key, token } = await signIn()
    await companion.stop()
    await companion.start()
    await companion.client.call('ui.link', {})
    const refusal = await send(origin, '/session', { token })
    expect(refusal.status).toBe(401)
    const { run } = JSON.parse(refusal.body).error.details
    expect((await send(origin, '/v1/service.status', { token: tokenOf({ key, run }) })).status).toBe(200)
  })

  test('starts afresh when another program has taken the port', async () => {
    const before = await signIn()
    await companion.stop()
    const other = createServer().listen(Number(new URL(before.origin).port), '127.0.0.1')
    await once(other, 'listening')
    await companion.start()
    const after = await signIn()
    other.close()
    expect(after.origin).not.toBe(before.origin)
    expect(after.key).not.toBe(before.key)
  })

  test('stays shut after a restart when it was last used yesterday', async () => {
    const { origin } = await signIn()
    await companion.stop()
    const yesterday = new Date(Date.now() - 86_400_000)
    utimesSync(portFile, yesterday, yesterday)
    await companion.start()
    expect(existsSync(portFile)).toBe(false)
    await expect(send(origin, '/')).rejects.toMatchObject({ code: 'ECONNREFUSED' })
  })
})

test("ui.open shows the tray app's window while one is attached, and gives a link otherwise", async () => {
  const open = () => companion.client.call('ui.open', { page: 'providers', launch: false })
  const leave = new AbortController()
  const shown = []
  const attached = companion.client
    .call('ui.attachDesktop', { command: [process.execPath] }, { signal: leave.signal, onEvent: (e) => shown.push(e) })
    .catch(() => {})
  await expect.poll(open).toEqual({ shown: 'desktop' })
  await expect.poll(() => shown).toEqual([{ page: 'providers' }])
  leave.abort()
  await attached
  await expect.poll(open).toEqual({ shown: 'link', url: expect.stringMatching(/#\/providers$/) })
})
