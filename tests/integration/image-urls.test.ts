// Every server here is the test's own, on loopback.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest'
import { createCompanion } from '../support/companion.ts'
import { drawing } from '../support/drawing.ts'

const png = await drawing(40, 30, [], '#123456').png().toBuffer()
const seen = []
const routes = {
  '/a.png': (response) => response.end(png),
  '/page': (response) => response.end('<!doctype html><p>Sign in'),
  '/loop': (response) => response.writeHead(302, { location: '/loop' }).end(),
  '/moved': (response, query) => response.writeHead(302, { location: query.get('to') }).end(),
  '/stated-huge': (response) => response.writeHead(200, { 'content-length': 200_000_000 }).write('x'),
  '/cut': (response) => response.writeHead(200, { 'content-length': 9000 }).write(png, () => response.destroy()),
  '/endless': (response) => {
    const chunk = Buffer.alloc(1_000_000)
    response.on('drain', () => response.write(chunk)).write(chunk)
  },
}
const server = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1')
  seen.push(pathname)
  if (routes[pathname]) routes[pathname](response, searchParams)
  else response.writeHead(404).end('no')
})
await once(server.listen(0, '127.0.0.1'), 'listening')
const { port } = server.address()
const origin = `http://127.0.0.1:${port}`

const companion = createCompanion()
const fetchImage = (url, typedByUser?) => companion.client.call('images.fetch', { url, typedByUser })
beforeAll(() => companion.start())
beforeEach(() => void (seen.length = 0))
afterAll(async () => {
  await companion.close()
  server.closeAllConnections()
  server.close()
})

async function turnOn(setting) {
  await companion.ok(['config', 'set', setting, 'true'])
  onTestFinished(() => companion.ok(['config', 'set', setting, 'false']))
}

describe('image URLs', () => {
  it('takes one that the user typed, through a redirect, and keeps its query out of the name', async () => {
    expect((await companion.ok(['colors', `${origin}/moved?to=/a.png`])).stdout).toBe('#123456  100.00%')
    expect((await fetchImage(`${origin}/a.png?token=abc`, true)).name).toBe(`127.0.0.1:${port}/a.png`)
  })

  it.each(['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]'])(
    'refuses %s from a model, unasked',
    async (host) => {
      await expect(fetchImage(`http://${host}:${port}/a.png`)).rejects.toMatchObject({ code: 'forbidden' })
      expect(seen).toEqual([])
    },
  )

  it('refuses a redirect to another private host', async () => {
    await expect(fetchImage(`${origin}/moved?to=http://localhost:${port}/a.png`, true)).rejects.toMatchObject({
      code: 'forbidden',
    })
    expect(seen).toEqual(['/moved'])
  })

  it('takes a private one from a model once the user allows it', async () => {
    await turnOn('vision.allowPrivateUrls')
    expect(await fetchImage(`${origin}/a.png`)).toMatchObject({ width: 40, height: 30 })
  })

  it.each([
    ['/missing', 'image_download_failed', 'HTTP 404'],
    ['/loop', 'image_download_failed', 'redirects'],
    ['/moved?to=data:,x', 'image_download_failed', 'not an http(s) URL'],
    ['/cut', 'image_download_failed', '/cut'],
    ['/page', 'image_unsupported', 'a web page'],
    ['/stated-huge', 'image_too_large', '100 MB'],
    ['/endless', 'image_too_large', '100 MB'],
  ])('names the cause for %s', async (route, code, cause) => {
    await expect(fetchImage(origin + route, true)).rejects.toMatchObject({
      code,
      message: expect.stringContaining(cause),
    })
  })

  it('goes through the proxy, but for "this machine only" and for private names', async () => {
    // The proxy is the test's server, so the name is never connected to.
    const proxied = createCompanion({ HTTP_PROXY: origin })
    onTestFinished(() => proxied.close())
    server.on('connect', (_, socket) =>
      socket.write('HTTP/1.1 200 OK\r\n\r\n', () => server.emit('connection', socket)),
    )
    const url = 'http://pictures.invalid/a.png'
    expect((await proxied.ok(['colors', url])).stdout).toContain('#123456')
    await expect(proxied.client.call('images.fetch', { url: 'http://intranet/a.png' })).rejects.toMatchObject({
      code: 'forbidden',
    })
    await proxied.ok(['config', 'set', 'localOnly', 'true'])
    expect((await proxied.cli(['colors', url])).stderr).toContain('This machine only')
    expect(seen).toEqual(['/a.png'])
    expect((await proxied.ok(['colors', `${origin}/a.png`])).stdout).toContain('#123456')
  })
})
