// Hosts under .test are never looked up: each is reached through a loopback proxy, which is a stand-in provider itself.
import { afterAll, beforeEach, describe, expect, test } from 'vitest'
import { gate, outline, startRig, useRig } from '../../support/provider-rig.ts'
import { errors, startProviderServer } from '../../support/provider-server.ts'

const cloud = await startProviderServer({ text: 'From the cloud.' })
afterAll(() => cloud.close())
beforeEach(() => cloud.reset())
const closed = await startProviderServer()
await closed.close()

const { companion, client, first, second, image, ask, info, set } = await useRig({
  HTTP_PROXY: cloud.origin.replace('//', '//me:proxy-password@'),
})
const key = { value: 'sk-cloud-key' }
const addCloud = (options = {}) =>
  cloud.addTo(companion, { id: 'cloud', baseUrl: 'http://cloud.test/v1', key, ...options })

describe('proxies', () => {
  test('come from the environment, and loopback goes direct', async () => {
    await addCloud()
    await first.addTo(companion, { id: 'first', proxy: closed.origin })
    expect(await ask()).toMatchObject({
      text: 'From the cloud.',
      attempts: [{ local: false, origin: 'http://cloud.test' }],
    })
    expect(cloud.calls).toMatchObject([
      {
        url: 'http://cloud.test/v1/chat/completions',
        headers: { 'proxy-authorization': `Basic ${btoa('me:proxy-password')}` },
      },
    ])
    expect((await ask({ provider: 'first' })).text).toBe('From the first.')
  })

  test("come from the provider's setting first, and are named when they fail", async () => {
    await addCloud({ proxy: second.origin })
    expect((await ask()).text).toBe('From the second.')
    await addCloud({ proxy: closed.origin })
    await expect(client.call('vision.chat', { text: 'Hello' })).rejects.toThrow(
      `through the proxy ${closed.origin} (from the provider's setting)`,
    )
    expect(cloud.requests).toEqual([])
  })

  test.each([[{ status: 407, body: 'Who are you?' }], [{ status: 502, body: '<h1>Bad gateway</h1>' }]])(
    'that answer %j themselves are named without their password',
    async (reply) => {
      await addCloud()
      cloud.next(reply)
      const check = await client.call('providers.test', { id: 'cloud' })
      expect(check).toMatchObject({
        code: 'proxy_fault',
        proxy: cloud.origin,
        message: expect.stringContaining('HTTP_PROXY'),
      })
      expect(JSON.stringify(check)).not.toContain('proxy-password')
    },
  )

  test('come from the system when the desktop app passes it in, and follow a change', async ({ onTestFinished }) => {
    const desktop = await startRig()
    onTestFinished(() => desktop.close())
    await cloud.addTo(desktop.companion, { baseUrl: 'http://cloud.test/v1' })
    for (const server of [first, second]) {
      await desktop.client.call('providers.setSystemProxy', { rule: `PROXY ${new URL(server.origin).host}; DIRECT` })
      await desktop.client.call('vision.chat', { text: 'Hello' })
      expect(server.calls).toHaveLength(1)
    }
  })
})

describe('this machine only', () => {
  const conversation = { messages: [{ role: 'user' as const, content: [{ type: 'image' as const, image }] }] }
  const refused = { code: 'local_only' }

  beforeEach(async () => {
    await addCloud()
    await addCloud({ id: 'mm', kind: 'minimax' })
    await set('localOnly', true)
  })

  test.each([
    ['a reading', () => ask(), { source: 'ocr' }],
    ['a reading by a named provider', () => ask({ provider: 'cloud' }), refused],
    ['a reading at a named address', () => ask({ baseUrl: 'http://cloud.test/v1' }), refused],
    ['a reading by a named model', () => ask({ model: 'test-vision' }), { source: 'ocr' }],
    [
      'a reading in a conversation',
      () => client.call('vision.readInConversation', { image, conversation: 'c', turn: '1' }),
      { text: expect.stringContaining('4471') },
    ],
    ['a chat', () => client.call('vision.chat', { text: 'Hello' }), { code: 'no_provider' }],
    ['a search', () => client.call('search.query', { query: 'news' }), refused],
    ['a route', () => client.call('providers.converse', conversation), refused],
    ['a test', () => client.call('providers.test', { id: 'cloud' }), refused],
    ['the check of a new key', () => client.call('providers.setKey', { id: 'cloud', key }), { check: refused }],
    ['the check of a change', () => client.call('providers.save', { id: 'cloud' }), { check: refused }],
    ['a list of models', () => client.call('providers.models', { id: 'cloud' }), refused],
    ['a quota', () => client.call('providers.quota', { id: 'mm' }), refused],
  ])('keeps %s here', async (_name, act, outcome) => {
    expect(await act().catch((error) => error)).toMatchObject(outcome)
    expect(cloud.requests).toEqual([])
  })

  test('leaves loopback providers at work, with no fallback to the cloud', async () => {
    await first.addTo(companion, { id: 'first' })
    await second.addTo(companion, { id: 'second', kind: 'searxng' })
    expect(outline(await ask())).toEqual(['first:ok'])
    expect(outline(await client.call('providers.converse', conversation))).toEqual(['first:ok'])
    expect(outline(await client.call('search.query', { query: 'news' }))).toEqual(['second:ok'])
    first.next(errors.server)
    expect((await ask()).source).toBe('stand-in')
    expect(cloud.requests).toEqual([])
    expect((await info('cloud')).health.state).toBe('blocked')
  })

  test("rules out Ollama's cloud models", async () => {
    await first.addTo(companion, { kind: 'ollama' })
    expect((await ask({ model: 'qwen3-vl:235b-cloud' })).source).toBe('ocr')
    expect(first.requests).toEqual([])
  })

  test('stops a call that began before it was switched on', async () => {
    await set('localOnly', false)
    await first.addTo(companion, { id: 'first' })
    await client.call('providers.order', { ids: ['first'] })
    const held = gate()
    first.next({ ...errors.server, after: held.after })
    const reading = ask()
    await expect.poll(() => first.calls).toHaveLength(1)
    await set('localOnly', true)
    held.open()
    expect((await reading).source).toBe('stand-in')
    expect(cloud.requests).toEqual([])
  })
})

describe('a stored key', () => {
  test.each([301, 302, 307, 308])('does not follow a %i redirect', async (status) => {
    await first.addTo(companion, { key })
    first.next({ status, headers: { location: `${second.url}/chat/completions` } })
    await expect(client.call('vision.chat', { text: 'Hello' })).rejects.toThrow('Redirects are refused')
    expect(second.requests).toEqual([])
  })

  test.each([[key], [{ env: 'DSH_HOME' }]])('given as %j does not go to a new origin by any road', async (given) => {
    await first.addTo(companion, { id: 'p', key: given })
    for (const check of [true, false]) {
      await expect(client.call('providers.save', { id: 'p', baseUrl: second.url, check })).rejects.toMatchObject({
        code: 'key_missing',
      })
    }
    await expect(client.call('providers.models', { id: 'p', baseUrl: second.url })).rejects.toMatchObject({
      code: 'key_missing',
    })

    const { providers } = await client.call('settings.get', {})
    await set('providers', [{ ...providers[0], baseUrl: second.url }])
    await expect(client.call('vision.chat', { text: 'Hello' })).rejects.toThrow(`is not sent to ${second.origin}`)
    expect((await client.call('providers.test', { id: 'p' })).code).toBe('key_missing')
    expect((await info('p')).keys).toMatchObject([{ state: 'other_origin' }])
    expect(second.requests).toEqual([])
  })

  test('stays behind, with its spares, when a new origin gets a key of its own', async () => {
    await first.addTo(companion, { id: 'p', key })
    await client.call('providers.setKey', { id: 'p', key: { value: 'sk-spare-key' }, check: false })
    await second.addTo(companion, { id: 'p', key: { value: 'sk-new-key' } })
    second.always(errors.unauthorized)
    await client.call('vision.chat', { text: 'Hello' }).catch(() => {})
    expect(second.calls.map((call) => call.key)).toEqual(['sk-new-key'])
  })
})
