import { once } from 'node:events'
import { chmodSync } from 'node:fs'
import { createServer } from 'node:net'
import { userInfo } from 'node:os'
import path from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createCompanion } from '../support/companion.ts'
import { homeMaker, PATCH, PLUGIN } from '../support/dsh-home.ts'

const companion = createCompanion()
const { client } = companion
const makeHome = homeMaker(companion)
const WEB_PATCH = `profiles/web/${PATCH}`
const row = (id, name, rest = '') => `- insert:\n    - id: ${id}\n      name: ${name}\n${rest}`

function newHome() {
  const home = makeHome()
  home.addProfile('web')
  home.addBundle('web', 'notes', { patch: row('notes', 'notes') })
  return home
}
const ofHome = ({ checks }, home) =>
  checks.find((check) => check.home === home.root).findings.filter(({ code }) => code !== 'not_connected')
const check = async (home) => ofHome(await client.call('doctor.check', { home: home.root, only: true }), home)
const fix = (home, ids) => client.call('doctor.fix', { home: home.root, only: true, ids })

beforeAll(() => companion.start())
afterAll(() => companion.close())

test('doctor exits 1 while a fault remains, and --fix repairs it after a snapshot', async () => {
  const home = newHome()
  const doctor = (...flags) => companion.cli(['doctor', '--dsh-home', home.root, ...flags])
  home.write(WEB_PATCH, '# - id: off-for-now\n')
  expect(await doctor()).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('holds only comments') })
  expect(await doctor('--fix')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('No faults.') })
  expect(home.read(WEB_PATCH)).toBe('# - id: off-for-now\n[]\n')
  expect(await client.call('backup.list', { home: home.root })).toMatchObject([{ reason: 'fix' }])
})

describe.each([
  ['a row that repeats a bundle', WEB_PATCH, `# mine\n${row('notes', 'notes')}`, 'duplicate_id', '# mine\n[]\n'],
  [
    'a row that repeats a bundle with settings of its own',
    WEB_PATCH,
    row('notes', 'notes', '      config: {size: 3}\n'),
    'duplicate_id',
    '- id: notes # added by dsh-companion\n  config:\n    size: 3\n',
  ],
  ['two plugins under one id', WEB_PATCH, row('notes', 'notes/other'), 'duplicate_id', row('notes-2', 'notes/other')],
  ['a repeated id that is a number', PATCH, row(7, 'notes').repeat(2), 'duplicate_id', row(7, 'notes')],
  ['one row three times', PATCH, row('a', 'notes').repeat(3), 'duplicate_id', row('a', 'notes')],
  [
    'a search pin to an absent provider',
    PATCH,
    '- id: web\n  config: {searchProvider: "mmx-search", other: 1} # mine\n',
    'search_pin',
    '- id: web\n  config: {searchProvider: deepseek-official, other: 1} # mine\n',
  ],
  ['a file saved as UTF-16', PATCH, Buffer.from('\uFEFF# 我的\n[]\n', 'utf16le'), 'file_unparsable', '# 我的\n[]\n'],
])('%s', (_, file, content, code, repaired) => {
  test('is found and repaired', async () => {
    const home = newHome()
    home.write(file, content)
    expect(await check(home)).toMatchObject([{ code, severity: 'fault', repair: 'safe' }])
    expect(ofHome(await fix(home), home)).toEqual([])
    expect(home.read(file)).toBe(repaired)
  })
})

test.each([
  [WEB_PATCH, '# mine\n- insert:\n    id: a\n    name: notes\n', 3, '"insert" must be a list'],
  [WEB_PATCH, '- insert:\n    - {id: a, name: notes}\n    - id: b\n', 3, 'a row needs a line "name: "'],
  [PATCH, '- insert:\n    - notes\n', 2, 'a row needs a line "name: "'],
  [PATCH, '- id：web\n  disabled: true\n', 1, 'full-width colon'],
  [PATCH, '- id: web\n\u3000\u3000disabled: true\n', 2, 'full-width or no-break space'],
  [PATCH, '- id: a\n  config:\n    path: "C:\\Users\\me"\n', 3, 'Windows path'],
  [PATCH, '- password: !plum-77\n', 2, 'put it in quotes'],
  [PATCH, '- password: *plum-77\n', 1, 'put it in quotes'],
  ['settings.yaml', '```yaml\nui: {}\n```\n', 1, 'came along from a chat'],
  ['settings.yaml', '# mine\ntheme：dark\n', 2, 'full-width colon'],
  ['profiles/web/package.json', '{\n  "keywords": [\n    "plum-77",\n  ],\n  "private": true\n}', 4, 'ends in a comma'],
  ['profiles/web/package.json', '// plum-77\n{}', 1, 'no comments'],
  ['profiles/web/package.json', '{\n  "private": true,\n}', 3, 'Expected double-quoted property name'],
])('%s with %j is named by line and cause, and not quoted', async (file, text, line, cause) => {
  const home = newHome()
  home.write(file, text)
  const found = await check(home)
  expect(found).toMatchObject([{ code: 'file_unparsable', params: { line }, cause: expect.stringContaining(cause) }])
  expect(JSON.stringify(found)).not.toContain('plum-77')
})

test('what only looks wrong is left in peace', async () => {
  const home = newHome()
  home.addBundle('web', 'finder', { patch: row('finder', 'finder'), code: 'const id = "my-search"' })
  home.write(WEB_PATCH, '- {id: web, config: {searchProvider: my-search}}\n- {id: unknown, disabled: true}\n')
  home.write(PATCH, row('off', 'absent', '      disabled: true\n') + row('if', 'absent', '      disabled: !!js x\n'))
  home.write('.credentials.yaml', 'version: 1\nrefs:\n  A: b\n', { mode: 0o600 })
  home.write('profiles/node_modules/@deepseek-ai/dsh/package.json', '{"version": "0.1.1-rc.2"}')
  expect(await check(home)).toEqual([])
})

test("a proxy in the home's .env is sound for a newer dsh", async () => {
  const home = newHome()
  home.write('.env', 'HTTPS_PROXY=http://127.0.0.1:9\n')
  home.write('profiles/node_modules/@deepseek-ai/dsh/package.json', '{"version": "0.2.0-rc.2"}')
  expect(await check(home)).toEqual([])
})

test('a pin to our own search is sound only while we are connected', async () => {
  const home = newHome()
  home.write(WEB_PATCH, '- {id: web, config: {searchProvider: mmx-search}}\n')
  await client.call('dsh.connect', { home: home.root })
  expect(await check(home)).toEqual([])
  await client.call('dsh.disconnect', { home: home.root })
  expect(await check(home)).toMatchObject([{ code: 'search_pin', profile: 'web' }])
})

test('a clashing vision plugin is switched off only when asked', async () => {
  const home = newHome()
  home.addBundle('web', 'dsh-vision-auto', { patch: row('vision-auto', 'dsh-vision-auto') })
  expect(await check(home)).toEqual([])
  await client.call('dsh.connect', { home: home.root })
  const [finding] = ofHome(await fix(home), home)
  expect(finding).toMatchObject({ code: 'plugin_clash', params: { package: 'dsh-vision-auto' }, repair: 'ask' })
  await companion.ok(['doctor', '--fix', finding.id, '--dsh-home', home.root])
  expect(await check(home)).toEqual([])
  await expect(fix(home, [finding.id])).rejects.toThrow(/no finding/)
})

test('a row of ours with no plugin behind it gets the plugin', async () => {
  const [home, other] = [newHome(), newHome()]
  await client.call('dsh.connect', { home: other.root })
  home.write(PATCH, other.read(PATCH))
  expect((await fix(home)).fixed).toMatchObject([{ code: 'plugin_missing' }])
  expect(home.has(`${PLUGIN}/index.js`)).toBe(true)
})

test('a repair that fails is reported, and holds up no other', async () => {
  const home = newHome()
  for (const file of [PATCH, WEB_PATCH]) home.write(file, '')
  chmodSync(home.at(PATCH), 0o444)
  const { ok, fixed, failed } = await fix(home)
  expect([ok, fixed.length, failed]).toMatchObject([false, 1, [{ error: expect.stringContaining('read-only') }]])
})

test('a credentials file is never quoted, and is left alone where a rewrite would lose something', async () => {
  const home = newHome()
  home.write('profiles/node_modules/@deepseek-ai/dsh/package.json', '{"version": "0.1.0-rc.8"}')
  for (const text of ['A: b\nplum-77:\n', 'A=plum-77\n', 'A: "plum-77\n', 'version: 1\nrecords:\n  a: plum-77\n']) {
    home.write('.credentials.yaml', text, { mode: 0o600 })
    const report = await fix(home)
    expect(ofHome(report, home)).toMatchObject([{ stopsDsh: true, repair: 'manual' }])
    expect(JSON.stringify(report)).not.toContain('plum-77')
    expect(home.read('.credentials.yaml')).toBe(text)
  }
})

test('a key that the service cannot see, and a proxy that has quit, are faults', async () => {
  const proxy = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1')
  await once(proxy, 'listening')
  const address = `http://127.0.0.1:${proxy.address().port}`
  const provider = { id: 'mine', kind: 'openai', baseUrl: 'https://provider.invalid/v1', models: ['a'], proxy: address }
  const keys = [{ id: 'main', origin: 'https://provider.invalid', env: 'NOT_SET' }]
  await client.call('settings.set', { key: 'providers', value: [{ ...provider, keys }] })
  const own = async () =>
    (await client.call('doctor.check', {})).checks.flatMap(({ home, findings }) => (home ? [] : findings))
  expect(await own()).toMatchObject([
    { code: 'keychain_missing', severity: 'warning' },
    { code: 'provider_key_missing', cause: expect.stringContaining('NOT_SET') },
  ])
  await once(proxy.close(), 'close')
  expect((await own()).at(-1)).toMatchObject({ code: 'proxy_unreachable', params: { proxy: address } })
})

test('diagnostics tell the faults, with no key, path or user name', async () => {
  const home = newHome()
  const { username } = userInfo()
  home.addProfile(`${username}_work`, '- id: a\n  apiKey: *sk-0123456789abcdef0123\n')
  const { stdout } = await companion.ok(['doctor', '--diagnostics', '--dsh-home', home.root])
  expect(stdout).toContain('fault file_unparsable')
  expect(stdout).toContain('profile <user>_work')
  for (const secret of ['sk-0123', path.basename(companion.root), username]) expect(stdout).not.toContain(secret)
})
