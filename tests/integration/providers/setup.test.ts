import { describe, expect, test } from 'vitest'
import { useRig } from '../../support/provider-rig.ts'
import { errors, startProviderServer } from '../../support/provider-server.ts'

const { companion, client, first, second, ask, addBoth, info, set } = await useRig({
  SOME_KEY: '"sk-from-env"\r\n',
  ODD_KEY: '你的密钥',
})
const key = { value: 'sk-good-key' }
const save = (draft) => client.call('providers.save', { id: 'p', ...draft })
const check = async (draft = {}) =>
  (await save({ kind: 'openai', baseUrl: first.url, models: ['m'], key, ...draft })).check
const ids = async () => (await client.call('providers.list', {})).map(({ id }) => id)

const closed = await startProviderServer()
await closed.close()

describe('the picture check', () => {
  test.each(['openai', 'anthropic', 'sensenova', 'minimax', 'searxng'])('passes a working %s', async (kind) => {
    expect(await check({ kind, baseUrl: kind === 'searxng' ? first.origin : first.url })).toMatchObject({ code: 'ok' })
    expect((await info('p')).health.state).toBe('ok')
    expect((await client.call('history.list', { limit: 1 })).entries).toMatchObject([{ kind: 'test', by: { kind } }])
  })

  test('asks about another picture each time', async () => {
    for (let round = 0; round < 4; round++) await check()
    expect(new Set(first.calls.map(({ images }) => images[0].toString('hex'))).size).toBeGreaterThan(1)
  })

  test.each([
    ['bad_key', errors.unauthorized],
    ['no_quota', errors.noQuota],
    ['rate_limited', errors.rateLimited],
    ['unknown_model', errors.unknownModel],
    ['cannot_see', { status: 400, body: { error: { message: 'This model does not support image input' } } }],
    ['wrong_address', { status: 200, body: '<html>Welcome</html>' }],
    ['provider_error', errors.server],
  ])('gives the verdict %s, asks nobody else and saves nothing', async (code, reply) => {
    await second.addTo(companion, { id: 'second' })
    first.always(reply)
    expect(await check()).toMatchObject({ code })
    expect([first.calls.length, second.requests.length, await ids()]).toEqual([1, 0, ['second']])
  })

  test('catches a model that invents a description', async () => {
    first.state.sees = false
    first.always({ text: 'A cat on a sofa.' })
    expect(await check()).toMatchObject({
      code: 'cannot_see',
      model: 'm',
      message: expect.stringContaining('A cat on a sofa.'),
    })
  })

  test('catches a blind model behind one that sees', async () => {
    first.always(({ model }) =>
      model === 'blind' ? { body: { choices: [{ message: { content: 'A cat.' }, finish_reason: 'stop' }] } } : {},
    )
    expect(await check({ models: ['sighted', 'blind'] })).toMatchObject({ code: 'cannot_see', model: 'blind' })
  })

  test('tells no network from a proxy fault and from silence', async () => {
    expect(await check({ baseUrl: closed.url })).toMatchObject({ code: 'no_network' })
    expect(await check({ baseUrl: 'https://cloud.test/v1', proxy: closed.origin })).toMatchObject({
      code: 'proxy_fault',
      proxy: closed.origin,
    })
    await set('vision.deadlineSeconds', 1)
    first.always({ hang: true })
    expect(await check()).toMatchObject({ code: 'timeout' })
  })

  test('names a variable that the service cannot use', async () => {
    expect(await check({ key: { env: 'NO_SUCH_KEY' } })).toMatchObject({ code: 'key_missing', variable: 'NO_SUCH_KEY' })
    expect(await check({ key: { env: 'ODD_KEY' } })).toMatchObject({ code: 'key_missing', variable: 'ODD_KEY' })
    expect(first.requests).toEqual([])
  })

  test("tests MiniMax's search apart from its sight, and gives its quota", async () => {
    first.always(({ api }) => (api === 'minimax-search' ? errors.minimax(2061) : {}))
    expect(await check({ kind: 'minimax' })).toMatchObject({
      code: 'ok',
      search: { code: 'no_quota' },
      quota: { windows: [{ remainingPercent: 80 }, { remainingPercent: 55 }] },
    })
  })

  test('that fails leaves the key and the settings that worked', async () => {
    first.state.keys = [key.value]
    await check()
    const before = await info('p')
    expect((await save({ key: { value: 'sk-mistyped' }, models: ['other'] })).check?.code).toBe('bad_key')
    expect((await client.call('providers.setKey', { id: 'p', key: { value: 'sk-mistyped' } })).check?.code).toBe(
      'bad_key',
    )
    expect(await info('p')).toEqual(before)
    expect((await ask()).source).toBe('provider')
  })

  test('that passes ends a rest', async () => {
    await addBoth()
    first.next(errors.server)
    await ask()
    await client.call('providers.test', { id: 'first' })
    expect((await ask()).by.provider).toBe('first')
  })
})

describe.each(['minimax', 'sensenova'])('the two sites of %s', (kind) => {
  async function keyBelongsToSecond() {
    await set('presetAddresses', { [kind]: { global: first.url, cn: second.url } })
    first.state.keys = []
    second.state.keys = [key.value]
  }

  test('are told apart by the key', async () => {
    await keyBelongsToSecond()
    expect(await save({ kind, key })).toMatchObject({ check: { code: 'ok' }, provider: { region: 'cn' } })
    expect((await ask()).text).toBe('From the second.')
  })

  test('make a wrong region differ from a bad key', async () => {
    await keyBelongsToSecond()
    expect((await save({ kind, key, region: 'global' })).check).toMatchObject({ code: 'wrong_region', region: 'cn' })
    expect((await save({ kind, key: { value: 'sk-mistyped' }, region: 'global' })).check?.code).toBe('bad_key')
  })

  test('leave a refused key in doubt when one cannot be reached', async () => {
    await keyBelongsToSecond()
    await set('presetAddresses', { [kind]: { global: first.url, cn: closed.url } })
    expect((await save({ kind, key })).check?.message).toContain('may belong to the region "cn"')
  })

  test('are not tried when a base URL is given', async () => {
    await keyBelongsToSecond()
    expect((await save({ kind, key, baseUrl: first.url })).check?.code).toBe('bad_key')
    expect(second.requests).toEqual([])
  })
})

test.each([' sk-key\r\n', '"sk-key"', '“sk-key”', '\u200bsk-key', 'Bearer sk-key', "'Authorization: Bearer sk-key'"])(
  'the pasted key %j is sent bare',
  async (value) => {
    await first.addTo(companion, { key: { value } })
    await client.call('vision.chat', { text: 'Hello' })
    expect(first.calls[0].headers.authorization).toBe('Bearer sk-key')
  },
)

describe('models', () => {
  test('are listed for a provider that is not saved yet, the likely ones first', async () => {
    first.state.models = ['qwen3-vl-embedding', 'llama3', 'qwen3-vl:8b']
    expect(await client.call('providers.models', { id: 'p', kind: 'openai', baseUrl: first.url })).toEqual([
      'qwen3-vl:8b',
      'llama3',
      'qwen3-vl-embedding',
    ])
    expect(await ids()).toEqual([])
  })

  test('of a running local server are found, and one is chosen', async () => {
    await set('presetAddresses', { ollama: { default: first.origin }, lmstudio: { default: closed.url }, llamacpp: {} })
    first.state.models = ['llama3', 'qwen3-vl:8b']
    expect(await companion.json(['provider', 'find'])).toEqual([
      { kind: 'ollama', label: 'Ollama', baseUrl: first.url, models: ['qwen3-vl:8b', 'llama3'] },
    ])
    expect((await save({ id: 'ollama' })).provider?.models).toEqual(['qwen3-vl:8b'])
  })
})

describe('the command line', () => {
  const add = (id, ...more) =>
    companion.cli(['provider', 'add', id, '--kind', 'openai', '--base-url', first.url, '--model', 'a,b', ...more])

  test('adds, orders, tests and removes', async () => {
    expect((await add('one', '--key-env', 'SOME_KEY', '--no-check')).exitCode).toBe(0)
    expect(first.requests).toEqual([])
    expect((await add('二', '--key-env', 'SOME_KEY')).stdout).toContain('It read the test picture correctly.')
    expect(first.calls.map((call) => [call.model, call.key])).toEqual([
      ['a', 'sk-from-env'],
      ['b', 'sk-from-env'],
    ])
    expect((await companion.ok(['provider', 'order', '二'])).stdout).toMatch(/\n二 +openai +ok.*\$SOME_KEY.*\none /)

    first.next(errors.unauthorized)
    expect(await companion.cli(['provider', 'test', 'one'])).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('[bad_key]'),
    })
    first.next(errors.unknownModel, errors.unknownModel)
    expect((await companion.cli(['provider', 'test', 'one'])).stdout).toContain('Name a model other than "a"')
    await companion.ok(['provider', 'remove', '二'])
    expect(await companion.json(['provider', 'list'])).toMatchObject([{ id: 'one', models: ['a', 'b'] }])
  })

  test('reports a variable that the service cannot see by its name', async () => {
    expect(await add('p', '--key-env', 'UNSEEN_KEY')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('UNSEEN_KEY'),
    })
    expect(await add('p', '--key-env', 'UNSEEN_KEY', '--no-check')).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('UNSEEN_KEY'),
    })
    await expect(client.call('vision.chat', { text: 'Hello' })).rejects.toThrow('UNSEEN_KEY')
    expect(first.requests).toEqual([])
  })

  test('refuses a key that the shell put in place of its name', async () => {
    const args = ['provider', 'add', 'gemini', '--key-env', 'AIzaLooksLikeAName', '--no-check']
    const { exitCode, stderr } = await companion.cli(args, { env: { GEMINI_API_KEY: 'AIzaLooksLikeAName' } })
    expect([exitCode, stderr.includes('AIza'), await ids()]).toEqual([2, false, []])
  })

  test('changes one setting and keeps the rest', async () => {
    await first.addTo(companion, { id: 'p', key, proxy: 'direct' })
    const { provider } = await companion.json(['provider', 'add', 'p', '--off', '--reset', 'proxy'])
    expect(provider).toMatchObject({ keys: [{ state: 'ready' }], health: { state: 'off' } })
    expect(provider.options).toEqual({ baseUrl: first.url, models: ['test-vision'], enabled: false })
  })
})

test.each([
  [{ kind: 'claude' }, /kind: .*"anthropic"/],
  [{}, /needs a kind/],
  [{ kind: 'minimax', region: 'eu' }, /It has: global, cn/],
  [{ kind: 'searxng' }, /needs a base URL/],
  [{ kind: 'openai', baseUrl: 'localhost:11434' }, /starts with http:.. or https:..$/],
  [{ kind: 'openai', baseUrl: 'http://me:secret@127.0.0.1:1/v1' }, /user name or password/],
  [{ kind: 'openai', baseUrl: 'http://127.0.0.1:1/v1?key=secret' }, /may not hold a key/],
  [{ kind: 'openai', baseUrl: 'http://127.0.0.1:1/v1' }, /no default model/],
  [{ kind: 'minimax', key: { value: 'two words' } }, /no spaces/],
  [{ kind: 'minimax', key: { env: 'sk-a-key' } }, /not its value/],
  [{ kind: 'minimax', id: 'ocr' }, /on-device reader/],
])('%j is refused with its cause', async (draft, message) => {
  await expect(save({ ...draft, check: false })).rejects.toMatchObject({
    code: 'invalid_request',
    message: expect.stringMatching(message),
  })
})
