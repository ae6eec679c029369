// One key is put wherever people keep one, and a provider repeats it in every way. Each test goes on from the last.
import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { PassThrough } from 'node:stream'
import { afterAll, expect, test } from 'vitest'
import { createProgram } from '../../../src/cli/program.ts'
import { dshHomeAt, PATCH } from '../../support/dsh-home.ts'
import { hasKeyring, startKeyring } from '../../support/keyring.ts'
import { plantKey } from '../../support/planted-key.ts'
import { startRig } from '../../support/provider-rig.ts'
import { errors } from '../../support/provider-server.ts'

const keyring = hasKeyring ? await startKeyring() : undefined
const { companion, client, first, second, image, set, close } = await startRig(keyring?.env)
afterAll(() => close().then(() => keyring?.close()))

const { key, cli, call, leaks } = plantKey(companion)
const refusal = { status: 401, body: { error: { message: `Incorrect API key provided: ${key}` } } }
const dsh = dshHomeAt(companion.dshHome)
const theirFiles = {
  '.credentials.yaml': `SENSENOVA_API_KEY: ${key}\n`,
  '.env': `DEEPSEEK_API_KEY=${key}\n`,
  'settings.yaml': `vision-auto:\n  apiKey: ${key}\n  baseURL: ${first.url}\n`,
  [`profiles/web/${PATCH}`]: `- insert:\n    - { id: vision-auto, name: dsh-vision-auto, config: { apiKey: ${key} } }\n`,
}
const ourLeaks = () =>
  leaks().filter((place) => !Object.keys(theirFiles).some((file) => place === path.join('.dsh', file)))

const driven: string[] = []
function run(line: string, options = {}) {
  driven.push(line)
  return cli(line.split(' '), { input: key, ...options })
}

test('it is in no snapshot or report while the service has never seen it', async () => {
  dsh.addProfile('web')
  for (const [file, content] of Object.entries(theirFiles)) dsh.write(file, content, { mode: 0o600 })
  expect((await run('connect')).exitCode).toBe(0)
  const { id } = JSON.parse((await run('backup create --json')).stdout)
  // A syntax error on the key's own line tempts a parser to quote it.
  dsh.write('settings.yaml', `vision-auto:\n  apiKey: ${key}: oops\n`)
  const [diff, doctor] = await Promise.all(
    [`backup diff ${id}`, 'doctor', 'doctor --diagnostics'].map((line) => run(line)),
  )
  expect([diff.stdout, doctor.stdout]).toEqual(Array(2).fill(expect.stringContaining('settings.yaml')))
  await run(`backup restore ${id}`)
  expect(dsh.read('settings.yaml')).toBe(theirFiles['settings.yaml'])
  expect(ourLeaks()).toEqual([])
})

test('it is masked by import and by a failed check', async () => {
  first.state.sees = false
  first.always(refusal)
  await set('presetAddresses', { sensenova: { cn: first.url }, deepseek: { default: first.url } })
  expect((await run('provider import')).stdout).toContain(`sk-…${key.slice(-4)}`)
  expect((await run('provider import --all --json')).stdout).toContain('[key hidden]')
  const add = `provider add p --kind openai --base-url ${first.url} --model m --key-stdin`
  expect((await run(add)).stderr).toContain('[key hidden]')
  expect((await run(`${add} --no-check --json`)).exitCode).toBe(0)
  await first.addTo(companion, { id: 'mm', kind: 'minimax', key: { value: key } })
  await call('providers.save', { id: 'p', key: { value: `${key} and more` } })
  await call('providers.save', { id: 'p', key: { env: key } })
  expect(ourLeaks()).toEqual([])
})

test.each([
  ['a refusal', refusal],
  ['a page, where a quote would be cut', { status: 500, body: `<pre>${'x'.repeat(270)} ${key}</pre>` }],
  ['an error code', { status: 400, body: { error: { code: key, message: JSON.stringify({ authorization: key }) } } }],
  ["MiniMax's error", errors.minimax(1004, `login fail: ${key}`)],
  ['a redirect', { status: 302, headers: { location: `${second.url}?key=${key}` } }],
  ['an error in a stream', { text: 'It began', midway: { error: { message: key } } }],
  [
    'an answer',
    {
      text: ['Your key is ', ...key.match(/.{1,5}/g)!, '.'],
      sources: [{ url: `https://example.com/${key}`, title: `${'x'.repeat(270)} ${key}`, snippet: key }],
    },
  ],
])('it is hidden when a provider repeats it in %s', async (_name, echo) => {
  first.reset()
  first.always(echo)
  await call('vision.describe', { images: [image], fresh: true })
  await call('vision.chat', { text: 'Hello' })
  await call('search.query', { query: 'news', fresh: true })
  await call('providers.converse', { messages: [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }] })
  await call('providers.test', { id: 'p' })
  await call('providers.setKey', { id: 'mm', key: { value: key } })
  await call('providers.list', {})
  expect(first.calls.filter((sent) => sent.key === key).length).toBeGreaterThan(5)
  expect(ourLeaks()).toEqual([])
})

test('it is in the output of no command, and in no file that one leaves', async () => {
  first.always(refusal)
  // With these, nothing is installed and no server of this machine is asked. mmx.test.ts covers a real login.
  await set('mmx', { program: 'no-such-mmx', npm: 'no-such-npm' })
  await set('presetAddresses', { ollama: { default: first.url }, lmstudio: {}, llamacpp: {} })
  const [entry] = (await client.call('history.list', { limit: 1 })).entries
  const [{ keys }] = await client.call('providers.list', {})
  const chat = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'chat', arguments: { text: 'Hello' } } }
  const input = new PassThrough()
  input.write(`${JSON.stringify(chat)}\n`)
  function* hangUpAfter(reply) {
    input.end()
    yield reply
  }
  expect((await run('mcp', { input, stdout: hangUpAfter })).stdout).toContain('[key hidden]')
  const together = `
    describe invoice.png --fresh --json; ocr invoice.png; locate invoice.png total; crop invoice.png --region 0,0,40,40
    compare invoice.png invoice.png; colors invoice.png; search news --fresh; serve; status; ui --no-open; autostart
    provider list; provider test; provider kinds; provider find; provider models p; provider quota mm; provider order p
    provider key list p; provider key add mm --key-stdin; mmx status; mmx install; mmx login mm
    config list; config get providers; config set vision.maxTiles 3; config reset language
    history list; history show ${entry.id}; homes list; homes add .; backup list; doctor --diagnostics --json
    hyper status; hyper install --command no-such-hyper; hyper call status`
  const lines = together.trim().split(/\s*[;\n]\s*/)
  const results = await Promise.all(lines.map((line) => run(line)))
  expect(lines.filter((_, index) => results[index].stderr.includes('--help'))).toEqual([])
  await run('stop')
  expect(ourLeaks()).toEqual([])

  const inTurn = `
    doctor --fix; homes plugin dsh-vision-auto off; homes serve web off; homes forget .; hyper uninstall
    history delete ${entry.id}; history clear; provider key remove p ${keys[0].id}; provider remove mm
    disconnect; uninstall`
  for (const line of inTurn.trim().split(/\s*[;\n]\s*/)) await run(line)
  expect(ourLeaks()).toEqual([])

  const namesOf = (command) =>
    command.commands.flatMap((child) =>
      child.commands.length > 0 ? namesOf(child).map((name) => `${child.name()} ${name}`) : child.name(),
    )
  expect(namesOf(createProgram()).filter((name) => !driven.some((line) => line.startsWith(name)))).toEqual([])
})

test('the search for it does find it', () => {
  writeFileSync(path.join(companion.home, 'control.txt'), key)
  expect(ourLeaks()).toEqual([path.join('companion', 'control.txt')])
})
