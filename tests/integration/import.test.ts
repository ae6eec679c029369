import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { createCompanion, filesHolding } from '../support/companion.ts'
import { startProviderServer } from '../support/provider-server.ts'

const app = createCompanion()
const call = (name, input = {}) => app.client.call(name, input)
const keyOf = (name) => `sk-${name}-0123456789abcdef-${name.slice(0, 4).toUpperCase()}`
let server

beforeAll(async () => {
  server = await startProviderServer()
  await app.start()
  const value = {
    minimax: { cn: server.origin },
    sensenova: { cn: server.url },
    dashscope: { cn: server.url },
    deepseek: { default: server.url },
  }
  await call('settings.set', { key: 'presetAddresses', value })
})
beforeEach(async () => {
  server.reset()
  server.state.keys = undefined
  for (const { id } of await call('providers.list')) await call('providers.remove', { id })
  for (const key of ['dsh', 'vision', 'mmx']) await call('settings.set', { key })
  for (const folder of ['.dsh', '.mmx']) rmSync(path.join(app.root, folder), { recursive: true, force: true })
})
afterAll(async () => {
  await app.close()
  await server.close()
})

function write(file, content) {
  mkdirSync(path.dirname(path.join(app.root, file)), { recursive: true })
  writeFileSync(path.join(app.root, file), content, { mode: 0o600 })
}

test('finds keys everywhere, shows them masked, copies the chosen one, and writes to none of their files', async () => {
  const files = {
    '.mmx/config.json': JSON.stringify({ api_key: keyOf('minimax'), region: 'cn' }),
    '.dsh/.credentials.yaml': `SENSENOVA_API_KEY: ${keyOf('main')}\nSENSENOVA_API_KEY_10: ${keyOf('tenth')}\nSENSENOVA_API_KEY_2: ${keyOf('second')}\n`,
    '.dsh/.env': `DASHSCOPE_API_KEY="${keyOf('dash')}"\n`,
  }
  for (const [file, content] of Object.entries(files)) write(file, content)
  const env = { DEEPSEEK_API_KEY: keyOf('deep'), MINIMAX_API_KEY: keyOf('minimax') }

  const listing = await app.ok(['provider', 'import'], { env })
  const { candidates } = await app.json(['provider', 'import'], { env })
  expect(candidates.map(({ source, provider }) => [source, provider.kind, ...provider.maskedKeys])).toEqual([
    ['mmx', 'minimax', 'sk-…MINI'],
    ['dsh', 'sensenova', 'sk-…MAIN', 'sk-…SECO', 'sk-…TENT'],
    ['dsh', 'dashscope', 'sk-…DASH'],
    ['environment', 'deepseek', 'sk-…DEEP'],
  ])
  expect(server.requests).toEqual([])

  const copying = await app.ok(['provider', 'import', candidates[1].id], { env })
  expect(await call('providers.list')).toMatchObject([{ id: 'sensenova', keys: { length: 3 } }])
  expect(new Set(server.requests.map(({ key }) => key))).toEqual(new Set([keyOf('main')]))
  expect((await app.json(['provider', 'import'], { env })).candidates).toEqual(candidates.toSpliced(1, 1))

  expect(listing.stdout + listing.stderr + copying.stdout + copying.stderr).not.toContain('0123456789abcdef')
  expect(filesHolding(app.home, '0123456789abcdef')).toEqual([])
  for (const [file, content] of Object.entries(files))
    expect(readFileSync(path.join(app.root, file), 'utf8')).toBe(content)
})

test('reads the newer credentials format, as Notepad saves it', async () => {
  write(
    '.dsh/.credentials.yaml',
    `\ufeffversion: 1\r\nrefs:\r\n  DEEPSEEK_API_KEY: ${keyOf('deep')}\r\nrecords: {}\r\n`,
  )
  await app.ok(['provider', 'import', '--all'])
  expect(server.calls[0].key).toBe(keyOf('deep'))
})

test('a file that does not parse is named by line and never quoted; the others are still found', async () => {
  write('.dsh/.credentials.yaml', `A: b\nDEEPSEEK_API_KEY: ${keyOf('deep')}: oops\n`)
  write('.mmx/config.json', JSON.stringify({ oauth: { access_token: 'token' } }))
  const { stdout, stderr } = await app.ok(['provider', 'import'])
  expect(stderr).toMatch(/\.credentials\.yaml does not parse at line 2/)
  expect(stderr).not.toContain('0123456789abcdef')
  expect(stdout).toContain('MiniMax through mmx')
})

test.for([
  ['DEEPSEEK_BASE_URL', (url) => ({ DEEPSEEK_BASE_URL: url })],
  ['DEEPSEEK_API_BASE', (url) => ({ DEEPSEEK_API_BASE: url })],
  ["dsh's own gateway", (url) => write('.dsh/settings.yaml', `llm-deepseek:\n  baseURL: ${url}\n`)],
])('a key that stands beside %s goes to that address alone', async ([, place], { onTestFinished }) => {
  const relay = await startProviderServer()
  onTestFinished(() => relay.close())
  write('.dsh/.credentials.yaml', `DEEPSEEK_API_KEY: ${keyOf('relay')}\n`)
  await app.ok(['provider', 'import', '--all'], { env: place(relay.url) })
  expect([server.requests.length, relay.calls[0].key]).toEqual([0, keyOf('relay')])
})

test.for(['\r\n', '\r'])('a .env whose lines end in %j gives the key alone', async (end) => {
  write('.dsh/.env', ['# mine', `DEEPSEEK_API_KEY=${keyOf('deep')}`, 'OTHER=secret', ''].join(end))
  await app.ok(['provider', 'import', '--all'])
  expect(server.calls[0].key).toBe(keyOf('deep'))
})

test('a .env that PowerShell wrote as UTF-16 is named', async () => {
  write('.dsh/.env', Buffer.from(`\ufeffDEEPSEEK_API_KEY=${keyOf('deep')}`, 'utf16le'))
  expect((await call('setup.findImports')).problems).toMatchObject([
    { message: expect.stringContaining('.env is not UTF-8') },
  ])
})

test('with no keychain the user is told, and after a restart the same provider gets its keys back', async () => {
  write('.dsh/.env', `DEEPSEEK_API_KEY=${keyOf('main')}\nDEEPSEEK_API_KEY_2=${keyOf('spare')}\n`)
  expect((await app.ok(['provider', 'import', '--all'])).stderr).toContain('held in memory')
  await app.stop()
  await app.ok(['provider', 'import', '--all'])
  expect(await call('providers.list')).toMatchObject([
    { id: 'deepseek', keys: [{ state: 'ready' }, { state: 'ready' }] },
  ])
})

test('a key that fails its check changes nothing', async () => {
  server.state.keys = ['another']
  write('.dsh/.credentials.yaml', `SENSENOVA_API_KEY: ${keyOf('main')}\n`)
  write('.dsh/settings.yaml', 'vision-sensenova:\n  useSubagent: true\n')
  const { exitCode, stdout } = await app.cli(['provider', 'import', '--all', '--json'])
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([1, [{ imported: false, check: { code: 'bad_key' } }]])
  expect(await call('settings.get')).toMatchObject({ providers: [], dsh: { childAgent: false } })
})

test('carries over dsh-sensenova-vision-aid', async () => {
  write('.dsh/.credentials.yaml', `MY_KEY: ${keyOf('mine')}\nSENSENOVA_API_KEY: ${keyOf('shared')}\n`)
  const section = {
    keyRef: 'MY_KEY',
    modelChain: 'kimi-k3, deepseek-flash',
    imageMode: 'image_base64',
    timeoutMs: '180000',
    useSubagent: true,
    subagentProvider: 'sensenova',
    subagentModel: 'kimi-k3',
  }
  write('.dsh/settings.yaml', JSON.stringify({ 'vision-sensenova': section }))
  await app.ok(['provider', 'import', '--all'])
  expect(server.calls[0]).toMatchObject({ key: keyOf('mine'), model: 'kimi-k3' })
  expect(await call('settings.get')).toMatchObject({
    providers: [
      { kind: 'sensenova', models: ['kimi-k3', 'deepseek-flash'], imageMode: 'image_base64', keys: { length: 2 } },
    ],
    vision: { deadlineSeconds: 180 },
    dsh: { childAgent: true, visionModel: { provider: 'sensenova', model: 'kimi-k3' } },
  })
})

test('carries over dsh-vision-auto from its row, and dsh-mmx from its settings', async () => {
  const config = `{ mode: tool, apiKey: ${keyOf('auto')}, baseURL: "${server.url}", visionModel: my-vl, visionMaxTokens: 999, apiKeyEnv: !!js "1" }`
  write(
    '.dsh/cordis.patch.yml',
    `- insert:\n    - id: vision-auto\n      name: dsh-vision-auto\n      config: ${config}\n`,
  )
  write(
    '.dsh/settings.yaml',
    'dsh-mmx:\n  searchEnabled: false\n  alwaysUseMmx: true\n  visionPrompt: 详细描述\n  mmxBin: /opt/mmx\n',
  )
  await app.ok(['provider', 'import', '--all'])
  expect(await call('settings.get')).toMatchObject({
    providers: [{ kind: 'openai', baseUrl: server.url, models: ['my-vl'], maxTokens: 999 }],
    vision: { prompt: '详细描述' },
    dsh: { mode: 'tool', webSearch: 'off', alwaysDescribe: true },
    mmx: { program: '/opt/mmx' },
  })
  expect((await call('setup.findImports')).candidates).toEqual([])
})
