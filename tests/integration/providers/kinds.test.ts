import { gzipSync } from 'node:zlib'
import sharp from 'sharp'
import { describe, expect, test } from 'vitest'
import { textPicture } from '../../support/pictures.ts'
import { outline, useRig } from '../../support/provider-rig.ts'
import { errors } from '../../support/provider-server.ts'

const { companion, client, first, second, image, ask, addBoth, set } = await useRig()
const key = { value: 'sk-cp-some-key' }

describe('OpenAI-style presets', () => {
  test.each([
    ['deepseek', 'max_tokens', { thinking: { type: 'disabled' } }],
    ['dashscope', 'max_tokens', { enable_thinking: false }],
    ['zhipu', 'max_tokens', { thinking: { type: 'disabled' } }],
    ['openai', 'max_completion_tokens', {}],
    ['openrouter', 'max_tokens', {}],
    ['gemini', 'max_tokens', {}],
    ['ollama', 'max_tokens', { reasoning_effort: 'none' }],
    ['lmstudio', 'max_tokens', {}],
    ['llamacpp', 'max_tokens', { chat_template_kwargs: { enable_thinking: false } }],
  ])('%s streams and sends %s', async (kind, field, extras) => {
    await set('presetAddresses', { [kind]: { default: first.url } })
    await client.call('providers.save', { id: kind, models: ['some-model'], key, check: false })
    expect((await ask()).by).toMatchObject({ kind, model: 'some-model' })
    const [{ body, headers }] = first.calls
    expect(body).toMatchObject({ stream: true, ...extras })
    expect(Object.keys(body).filter((name) => name.startsWith('max_'))).toEqual([field])
    expect(body.messages).toMatchObject([
      {
        role: 'user',
        content: [{ image_url: { url: expect.stringMatching(/^data:image\/(png|jpeg);base64,/) } }, { type: 'text' }],
      },
    ])
    expect(headers.authorization).toBe(`Bearer ${key.value}`)
  })

  test('a field that a model refuses by name is changed, once', async () => {
    await first.addTo(companion, { models: ['reasoner'] })
    const message =
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    first.always(({ body }) =>
      'max_tokens' in body ? { status: 400, body: { error: { message, code: 'unsupported_parameter' } } } : {},
    )
    await ask()
    expect((await ask()).source).toBe('provider')
    expect(first.calls.map(({ body }) => 'max_completion_tokens' in body)).toEqual([false, true, true])
  })

  test("an image is fitted to each provider's own limits", async () => {
    await addBoth({}, { maxImageSide: 400 })
    first.next(errors.server)
    await ask()
    const widths = await Promise.all(
      [first, second].map(async ({ calls }) => (await sharp(calls[0].images[0]).metadata()).width),
    )
    expect(widths).toEqual([640, 400])
  })
})

describe('servers that bend the protocol', () => {
  const whole = (content, finish = 'stop') =>
    JSON.stringify({ choices: [{ message: { content }, finish_reason: finish }] })
  const events = `: busy\r\n\r\ndata:${whole('发票')}\r\n\r\ndata: {"choices":[],"usage":{}}\r\n\r\ndata: [DONE]`
  const asStream = { 'content-type': 'text/event-stream' }
  const gzip = { 'content-encoding': 'gzip' }
  const chat = () => client.call('vision.chat', { text: 'Hello' })

  test.each([
    ['one body for a stream', { body: whole('\n\n发票') }],
    ['one body called a stream, after comments', { body: `: busy\n\n: busy\n\n${whole('发票')}`, headers: asStream }],
    ['a stream with CRLF, comments and a last chunk of usage', { body: events, headers: asStream }],
    ['a stream called JSON', { body: events, headers: { 'content-type': 'application/json' } }],
    ['gzip', { body: gzipSync(events), headers: { ...asStream, ...gzip } }],
    [
      'content in parts',
      {
        body: whole([
          { type: 'reasoning', text: 'Hm.' },
          { type: 'text', text: '发票' },
        ]),
      },
    ],
  ])('are understood when they send %s', async (_name, reply) => {
    await first.addTo(companion)
    first.next(reply)
    expect(await chat()).toMatchObject({ text: '发票', complete: true })
  })

  test.each([
    ['Insufficient Balance', { body: { error: { message: 'Insufficient Balance' } }, headers: asStream }],
    ['(code 1001): 未收到参数', { body: { code: 1001, msg: '未收到参数', success: false } }],
    ['spent (HTTP 402): Pay first', { status: 402, body: gzipSync('{"detail":"Pay first"}'), headers: gzip }],
    [
      '(HTTP 502): Bad gateway',
      { status: 502, body: `<style>${'p{margin:0}'.repeat(50)}</style><title>Bad gateway</title>` },
    ],
    ['failed midway', { body: whole('Half an', 'insufficient_system_resource') }],
    ['was empty', { body: ': busy\n\n', headers: asStream }],
    ['broke off', { body: 'no gzip', headers: gzip }],
  ])('fail with "%s"', async (words, reply) => {
    await first.addTo(companion)
    first.next(reply)
    await expect(chat()).rejects.toThrow(words)
  })

  test('are found under /v1 when their address lacks it, and are then asked there at once', async () => {
    await first.addTo(companion, { baseUrl: `${first.origin}/gateway/` })
    first.always(({ url }) => (url.includes('/v1/') ? {} : { body: '<html>Welcome</html>' }))
    await chat()
    await chat()
    expect(first.calls.map(({ url }) => url.replace('/chat/completions', ''))).toEqual([
      '/gateway',
      '/gateway/v1',
      '/gateway/v1',
    ])
  })

  test.each(['drop-finished', 'hang-finished'])(
    'lose no finished answer to a stream that ends as %s',
    async (midway) => {
      await first.addTo(companion)
      first.next({ text: 'All of it.', midway })
      expect(await chat()).toMatchObject({ text: 'All of it.', complete: true })
      expect(first.calls).toHaveLength(1)
    },
  )

  test('keep their connection when they end a stream after its [DONE]', async () => {
    await first.addTo(companion)
    first.always({ midway: 'end-late' })
    await chat()
    await expect.poll(() => first.state.running).toBe(0)
    expect(first.calls[0].cancelled).toBe(false)
  })
})

describe('SenseNova', () => {
  test('goes down its three models with thinking off, and then starts with the one that worked', async () => {
    await first.addTo(companion, { kind: 'sensenova', key })
    first.next(errors.unknownModel, errors.sensenovaRate)
    await ask()
    await ask()
    expect(first.calls.map(({ model }) => model)).toEqual([
      'sensenova-6.8-flash-lite',
      'deepseek-flash',
      'kimi-k3',
      'kimi-k3',
    ])
    expect(first.calls.map(({ body }) => body.reasoning_effort)).toEqual(Array(4).fill('none'))
  })

  test('retries a passing 429 and not a spent allowance', async () => {
    await first.addTo(companion, { id: 'sn', kind: 'sensenova', models: ['deepseek-flash'], key, retrySeconds: 0.05 })
    first.next(errors.sensenovaRate, errors.sensenovaSpent)
    const failure = await client.call('vision.chat', { text: 'Hello' }).catch((error) => error)
    expect(outline(failure.details)).toEqual(['sn:rate', 'sn:quota'])
  })

  test('does not try its other models with a refused key', async () => {
    await addBoth({ kind: 'sensenova', key })
    first.always(errors.sensenovaKey)
    expect(outline(await ask())).toEqual(['first:auth', 'second:ok'])
  })

  test('sends bare base64 in image_base64 mode', async () => {
    await first.addTo(companion, { kind: 'sensenova', key })
    expect((await ask({ imageMode: 'image_base64' })).by.imageMode).toBe('image_base64')
    expect(first.calls[0].body.messages[0].content[0]).toEqual({
      type: 'image_base64',
      image_base64: expect.stringMatching(/^[\w+/]+=*$/),
    })
  })
})

describe('MiniMax', () => {
  test.each([
    [1004, 'auth'],
    [1002, 'rate'],
    [2056, 'quota'],
    [1026, 'moderation'],
    [2013, 'bad_input'],
    [1033, 'network'],
  ])('code %i under HTTP 200 is a failure of class %s', async (code, failure) => {
    await addBoth({ kind: 'minimax', key })
    first.next(errors.minimax(code))
    expect(outline(await ask())).toEqual([`first:${failure}`, 'second:ok'])
  })

  test('reads several images one to a request, and pays for none twice', async () => {
    await first.addTo(companion, { kind: 'minimax', key, concurrency: 1, retrySeconds: 0.05 })
    const { id: other } = await client.putImage(await textPicture(['Another']), 'other.png')
    first.next({ text: 'An invoice.' }, errors.minimax(1002), { text: 'A word.' })
    expect((await ask({ images: [image, other] })).text).toBe('[Image 1 of 2]\nAn invoice.\n\n[Image 2 of 2]\nA word.')
    expect(first.calls.map(({ body }) => Object.keys(body))).toEqual(Array(3).fill(['prompt', 'image_url']))
  })

  test('answers plain text too', async () => {
    await first.addTo(companion, { kind: 'minimax', key })
    expect((await client.call('vision.chat', { text: 'Hello' })).text).toBe('From the first.')
  })

  test('tells the quota of a plan and the balance of an account', async () => {
    await addBoth({ kind: 'minimax', key }, { kind: 'minimax', key: { value: 'sk-api-some-key' } })
    expect((await companion.ok(['provider', 'quota', 'first'])).stdout).toMatch(/80% left.*\n.*this week +55% left/)
    expect(await client.call('providers.quota', { id: 'second' })).toEqual({ windows: [], balance: '12.50' })
  })
})

describe('Anthropic', () => {
  test.each([true, false])('reads an image (stream: %s)', async (stream) => {
    await first.addTo(companion, { kind: 'anthropic', key, stream })
    first.next({ text: ['An ', 'invoice.'] })
    expect(await ask()).toMatchObject({
      text: 'An invoice.',
      complete: true,
      attempts: [{ inputTokens: 120, outputTokens: 30 }],
    })
    const [{ url, headers, body }] = first.calls
    expect([url, headers['x-api-key'], headers['anthropic-version'], body.stream]).toEqual([
      '/v1/messages',
      key.value,
      '2023-06-01',
      stream,
    ])
    expect(body.messages[0].content[0]).toMatchObject({ type: 'image', source: { type: 'base64' } })
  })

  test('an error inside its stream moves on', async () => {
    await addBoth({ kind: 'anthropic', key })
    first.next({ text: 'An', midway: { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } } })
    expect(outline(await ask())).toEqual(['first:network', 'second:ok'])
  })
})

describe('what a caller names', () => {
  test('a model goes to the provider that lists it, and any other to the first', async () => {
    await addBoth({ models: ['one'] }, { models: ['two'] })
    expect((await ask({ model: 'two' })).by).toMatchObject({ provider: 'second', model: 'two' })
    expect((await ask({ model: 'three' })).by).toMatchObject({ provider: 'first', model: 'three' })
  })

  test('a base URL must be that of a provider', async () => {
    await first.addTo(companion, { key })
    await expect(ask({ baseUrl: second.url })).rejects.toMatchObject({ code: 'forbidden' })
    expect((await ask({ baseUrl: `${first.url}/chat/completions` })).source).toBe('provider')
    expect(second.requests).toEqual([])
  })

  test('a provider has no fallback, and must exist and be on', async () => {
    await addBoth({ enabled: false })
    await expect(ask({ provider: 'third' })).rejects.toThrow('There is no provider "third". There are: first, second.')
    await expect(ask({ provider: 'first' })).rejects.toMatchObject({ code: 'no_provider' })
    expect(outline(await ask())).toEqual(['second:ok'])
  })
})

describe('search', () => {
  const search = (query, request = {}) => client.call('search.query', { query, ...request })

  test('prints the sources of MiniMax, and keeps them for a while', async () => {
    await first.addTo(companion, { kind: 'minimax', key })
    expect(await companion.json(['search', '北京', 'weather'])).toEqual({
      sources: [
        {
          url: 'https://example.com/first',
          title: 'First result',
          snippet: 'About the query.',
          publishedAt: '2026-05-01',
        },
        { url: 'https://example.org/second', title: 'Second result', snippet: 'More about it.' },
      ],
    })
    expect(await search('北京 weather', { limit: 1 })).toMatchObject({
      cached: true,
      sources: [{ title: 'First result' }],
    })
    expect(first.calls.map(({ body }) => body)).toEqual([{ q: '北京 weather' }])
    expect((await client.call('history.list', { limit: 1 })).entries).toMatchObject([
      { kind: 'search', caller: 'cli', prompt: '北京 weather' },
    ])
    expect((await search('北京 weather', { fresh: true })).cached).toBe(false)
  })

  test('forgets results when their time is up', async () => {
    await set('search.cacheSeconds', 0.05)
    await first.addTo(companion, { kind: 'searxng' })
    await expect.poll(() => search('brief').then(() => first.calls.length)).toBeGreaterThan(1)
  })

  test('falls back to SearXNG, which is never asked about images', async () => {
    await addBoth({ kind: 'minimax', key, waitSeconds: 0.1 }, { kind: 'searxng' })
    first.next({ hang: true })
    const result = await search('a&b=c #d')
    expect(outline(result)).toEqual(['first:cancelled', 'second:ok'])
    expect(second.calls).toMatchObject([{ prompt: 'a&b=c #d', url: expect.stringContaining('format=json') }])
    expect(outline(await ask())).toEqual(['first:ok'])
  })

  test('gives web addresses only, each once', async () => {
    await first.addTo(companion, { kind: 'searxng' })
    const source = (url) => ({ url, title: ' A\ntitle ', snippet: '' })
    first.next({ sources: ['javascript:alert(1)', 'https://example.com/a', 'https://example.com/a'].map(source) })
    expect((await search('tidy')).sources).toEqual([{ url: 'https://example.com/a', title: 'A title', snippet: '' }])
  })

  test('says what is wrong', async () => {
    await expect(search('none')).rejects.toMatchObject({
      code: 'no_provider',
      message: expect.stringContaining('searxng'),
    })
    await first.addTo(companion, { kind: 'searxng' })
    first.next({ status: 403, body: '<h1>Forbidden</h1>' })
    await expect(search('html only')).rejects.toThrow('Add "json" to search.formats')
    expect((await search('html only')).sources).toHaveLength(2)
  })
})
