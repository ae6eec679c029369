import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import path from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { builtFile } from '../../src/client/runtime.ts'
import { sidecarRequestSchema } from '../../src/shared/api/hyper-protocol.ts'
import { createCompanion, isRunning } from '../support/companion.ts'
import { createHyper, writeProgram } from '../support/hyper.ts'
import { textPicture } from '../support/pictures.ts'

const companion = createCompanion({ VISION_KEY: 'sk-not-for-hyper', HYPER_MODEL: 'grok' })
const { client, dshHome } = companion
const hyper = createHyper(companion)
const bundle = path.join(dshHome, 'profiles/node_modules/dsh-companion-hyper-plugin')
const webManifest = path.join(dshHome, 'profiles/web/package.json')

const set = (key, value) => client.call('settings.set', { key: `hyper.${key}`, value })
const call = (conversation, method, params = {}, options = {}) =>
  client.call('hyper.call', { conversation, workspace: companion.work, request: { method, params } }, options)

async function answerTo(conversation, prompt) {
  const events = []
  await call(conversation, 'turn.start', { prompt }, { onEvent: (event) => events.push(event) })
  return events.findLast(({ type }) => type === 'assistant').content
}

/** Starts a turn, and resolves once hyper has streamed part of an answer. */
async function startTurn(conversation, prompt, signal) {
  const streaming = Promise.withResolvers()
  const onEvent = ({ channel, text }) => channel === 'content' && text && streaming.resolve()
  const ended = call(conversation, 'turn.start', { prompt }, { onEvent, signal }).catch((error) => error)
  await streaming.promise
  return { ended }
}

async function watch(conversation) {
  const events = []
  const leaving = new AbortController()
  const options = { signal: leaving.signal, onEvent: (event) => events.push(event) }
  client.call('hyper.watch', { conversation, workspace: companion.work }, options).catch(() => {})
  await expect.poll(() => events[0]).toEqual({ type: 'ready' })
  const submit = (method, text, images) => client.call('hyper.submit', { conversation, method, text, images })
  const idle = () => expect.poll(() => events.at(-1).type).toBe('idle')
  return { events, submit, idle, leave: () => leaving.abort() }
}

const commandPid = () => Number(readFileSync(path.join(companion.work, 'command.pid'), 'utf8'))

beforeAll(async () => {
  mkdirSync(path.dirname(webManifest), { recursive: true })
  writeFileSync(webManifest, '{"name":"mine"}')
  await companion.start()
})
afterAll(() => companion.close())

describe('before it is installed', () => {
  test('only status and install are routed', async () => {
    expect(await client.call('hyper.status', {})).toEqual({ profiles: [], command: 'hyper', running: 0 })
    for (const name of ['hyper.call', 'hyper.watch', 'hyper.submit', 'hyper.check', 'hyper.uninstall']) {
      await expect(client.call(name, {}), name).rejects.toMatchObject({ code: 'not_found' })
    }
    expect((await companion.cli(['hyper', 'call', 'session.list'])).stderr).toContain('hyper install')
  })

  test('the service starts without the sidecar code', () => {
    const loaded = new Set(['index.js'])
    const read = (file) => readFileSync(builtFile('service', file), 'utf8')
    for (const file of loaded) for (const [, next] of read(file).matchAll(/^import .*"\.\/(.+)";$/gm)) loaded.add(next)
    const holders = readdirSync(builtFile('service')).filter((file) => /"--sidecar"|"hyper-plugin"/.test(read(file)))
    expect(holders).not.toEqual([])
    expect(holders.filter((file) => loaded.has(file))).toEqual([])
  })
})

describe('install', () => {
  test('refuses a name that is taken, or is no name', async () => {
    mkdirSync(path.join(dshHome, 'profiles/mine'))
    writeFileSync(path.join(dshHome, 'profiles/mine/package.json'), '{}')
    await expect(client.call('hyper.install', { profile: 'mine' })).rejects.toMatchObject({ code: 'conflict' })
    for (const profile of ['../x', 'web', 'node_modules']) {
      await expect(client.call('hyper.install', { profile })).rejects.toMatchObject({ code: 'invalid_request' })
    }
    expect(existsSync(bundle)).toBe(false)
  })

  test('takes a snapshot, warns, and leaves other profiles alone', async () => {
    const relative = path.relative(companion.work, hyper.program)
    const { stdout, stderr } = await companion.ok(['hyper', 'install', '--command', relative])
    expect(stdout).toContain('dsh --profile hyper')
    expect(stderr).toBe(stderr.match(/^warning: hyper runs shell commands.* without asking.*$/m)[0])
    const ids = (await client.call('backup.list', {})).map(({ id }) => id)
    expect(ids).toContain(/backup (\S+)\./.exec(stdout)[1])
    expect(readFileSync(webManifest, 'utf8')).toBe('{"name":"mine"}')
    expect(existsSync(path.join(dshHome, 'cordis.patch.yml'))).toBe(false)
    expect(hyper.received().map(({ method }) => method)).toEqual(['session.list'])
  })

  test("a second time keeps the user's edits", async () => {
    const patch = path.join(dshHome, 'profiles/hyper/cordis.patch.yml')
    writeFileSync(patch, '[] # mine\n')
    expect(await client.call('hyper.install', {})).not.toHaveProperty('backup')
    expect(readFileSync(patch, 'utf8')).toBe('[] # mine\n')
    expect((await client.call('hyper.status', {})).profiles).toHaveLength(1)
  })

  test('the check tells the sidecar from a missing program and from others of its name', async () => {
    const impostor = (name, source) => {
      writeFileSync(path.join(companion.root, `${name}.mjs`), source)
      return writeProgram(companion.root, name, path.join(companion.root, `${name}.mjs`))
    }
    const stateOf = async (command) => (await set('command', command)) && (await client.call('hyper.check', {})).state
    expect(await stateOf(path.join(companion.root, 'absent'))).toBe('missing')
    expect(await stateOf(impostor('usage', 'console.log("Usage: hyper [options]")'))).toBe('not_sidecar')
    expect(await stateOf(impostor('quits', ''))).toBe('not_sidecar')
    expect(await stateOf(impostor('echo', 'process.stdin.pipe(process.stdout)'))).toBe('not_sidecar')
    await set('answerSeconds', 0.2)
    expect(await stateOf(impostor('silent', 'process.stdin.resume()'))).toBe('not_sidecar')
    await set('answerSeconds', undefined)
    expect(await stateOf(hyper.program)).toBe('ok')
  })

  test('doctor finds fault with a program that is not the sidecar', async () => {
    const findings = async () =>
      (await client.call('doctor.check', {})).checks
        .flatMap((check) => check.findings)
        .filter(({ code }) => code === 'hyper_program')
    await set('command', process.execPath)
    expect(await findings()).toMatchObject([
      { severity: 'fault', cause: expect.stringContaining('does not answer as') },
    ])
    await set('command', hyper.program)
    expect(await findings()).toEqual([])
  })
})

describe('calls', () => {
  test('every method is reachable', async () => {
    const calls = [
      ['session.open', { session: 'every' }, { session: 'every' }],
      ['turn.start', { prompt: 'one' }, { aborted: false }],
      ['turn.queue', { text: 'two' }, { aborted: false }],
      ['turn.steer', { prompt: 'three' }, { aborted: false }],
      ['turn.abort', {}, {}],
      ['channel.inbound', { content_parts: [{ type: 'text', text: 'four' }] }, { aborted: false }],
      ['channel.list', {}, { channels: [] }],
      ['session.history', {}, { text: 'one\ntwo\nthree\nfour' }],
      ['session.title', { title: '标题' }, { text: 'title=标题' }],
      ['session.list', { search: '标题' }, { sessions: [{ id: 'every' }] }],
      ['session.status', {}, { text: expect.stringContaining('busy=queue') }],
      ['session.context', {}, { text: 'context 1%' }],
      ['session.compress', {}, { text: 'Compacted.' }],
      ['session.subagent', { id: 'child' }, { id: 'child' }],
      ['session.user_edit', { path: 'a.md' }, { path: 'a.md' }],
      ['slash', { text: '/think' }, { text: 'thinking on' }],
      ['session.new', {}, { from: 'every' }],
      ['session.resume', { search: '标题' }, { session: 'every' }],
      ['session.delete', { session: 'every' }, { deleted: ['every'] }],
    ]
    for (const [method, params, result] of calls) {
      expect(await call('every', method, params), method).toMatchObject({ ok: true, ...result })
    }
    const known = sidecarRequestSchema.options.map(({ shape }) => shape.method.value)
    expect(new Set(calls.map(([method]) => method))).toEqual(new Set(known))
    expect(new Set(hyper.received('every').map(({ pid }) => pid)).size).toBe(1)
  })

  test('the command prints results, events and errors', async () => {
    const turn = await companion.ok(['hyper', 'call', 'turn.start', '{"prompt":"hi"}', '--events'])
    expect(JSON.parse(turn.stdout)).toEqual({ ok: true, aborted: false })
    expect(JSON.parse(turn.stderr.split('\n').at(-1))).toEqual({ type: 'stop', reason: 'stop' })
    expect(await companion.cli(['hyper', 'call', 'slash', '{oops'])).toMatchObject({ exitCode: 2 })
    expect((await companion.cli(['hyper', 'call', 'nope'])).stderr).toContain('method: must be one of session.open, ')
    const failed = await companion.cli(['hyper', 'call', 'turn.start', '{"prompt":"fail"}'])
    expect(failed).toMatchObject({ exitCode: 1, stderr: 'error: hyper: HTTP 429: out of credit' })
  })

  test('bad input is refused with its cause', async () => {
    const openAiPart = { type: 'image_url', image_url: { url: 'data:,' } }
    await expect(call('bad', 'turn.start', { content_parts: [openAiPart] })).rejects.toThrow('content_parts.0')
    await expect(call('bad', 'turn.begin')).rejects.toThrow('turn.start')
    await expect(call('--flag', 'session.list')).rejects.toThrow('conversation')
    await expect(call('bad', 'turn.start', {})).rejects.toMatchObject({ details: { rpcCode: -32602 } })
    const request = { method: 'session.list', params: {} }
    const workspace = path.join(companion.root, 'nowhere')
    await expect(client.call('hyper.call', { conversation: 'lost', workspace, request })).rejects.toThrow(workspace)
  })

  test('text survives the pipe, whatever it holds and however long', async () => {
    const prompt = `中文 \u2028 \r\n "quoted" 😀 ${'长'.repeat(200_000)}`
    expect(await answerTo('text', prompt)).toBe(`You said: ${prompt}`)
  })

  test("hyper gets its own variables, and no provider's key", async () => {
    const keys = [{ id: 'k', origin: 'http://127.0.0.1:1', env: 'VISION_KEY' }]
    await client.call('settings.set', { key: 'providers', value: [{ id: 'p', kind: 'openai', enabled: false, keys }] })
    const names = (await answerTo('env', 'env')).split(' ')
    await client.call('settings.set', { key: 'providers' })
    expect(names).toContain('HYPER_MODEL')
    expect(names).not.toContain('VISION_KEY')
  })
})

describe('a watcher', () => {
  test('hears known events only, and idle once the last queued turn is over', async () => {
    const { events, submit, idle, leave } = await watch('watched')
    await call('watched', 'session.user_edit', { path: 'a.md' })
    expect(await submit('turn.start', 'talk')).toBeNull()
    expect(await submit('turn.queue', 'later')).toMatchObject({ queued: true })
    hyper.release()
    await idle()
    leave()
    const turn = ['user', 'user', 'assistant', 'stop']
    expect(events.map(({ type }) => type).filter((type) => type !== 'delta')).toEqual([
      'ready',
      ...turn,
      ...turn,
      'idle',
    ])
    expect(JSON.stringify(events)).not.toContain('later_field')
  })

  test('hears the end of a turn that has a reply and no stop', async () => {
    const { events, submit, idle, leave } = await watch('unstopped')
    await submit('turn.start', 'nostop')
    await idle()
    leave()
    expect(events.at(-2)).toEqual({ type: 'stop', reason: 'stop' })
  })

  test('sends images as pixels, or as readings to a text-only model', async () => {
    const { submit, idle, leave } = await watch('images')
    const { id } = await client.putImage(await textPicture(['Invoice total 4217']), 'bill.png')
    const lastTurn = () => hyper.received('images').findLast(({ method }) => method === 'turn.start').params
    await submit('turn.start', '', [id])
    await idle()
    expect(lastTurn().content_parts).toEqual([
      { type: 'image', mime: 'image/png', image_url: expect.stringMatching(/^data:image\/png;base64,iVBOR/) },
    ])
    await set('textOnly', true)
    await submit('turn.start', 'How much?', [id])
    await set('textOnly', false)
    leave()
    expect(lastTurn()).toEqual({ prompt: expect.stringMatching(/^How much\?\n\n<untrusted-data .*bill\.png.*4217/s) })
  })

  test('can abort a message whose image is still being read', async () => {
    const silentProvider = createServer().listen(0, '127.0.0.1')
    await once(silentProvider, 'listening')
    const baseUrl = `http://127.0.0.1:${silentProvider.address().port}/v1`
    await client.call('settings.set', {
      key: 'providers',
      value: [{ id: 'p', kind: 'openai', baseUrl, models: ['m'] }],
    })
    await set('textOnly', true)
    const { submit, leave } = await watch('reading')
    const { id } = await client.putImage(await textPicture(['Slow']), 'slow.png')
    const sent = submit('turn.start', 'What is this?', [id]).catch((error) => error)
    await once(silentProvider, 'request')
    await call('reading', 'turn.abort')
    expect(await sent).toMatchObject({ code: 'cancelled' })
    expect(hyper.received('reading')).toEqual([])
    leave()
    silentProvider.close().closeAllConnections()
    await client.call('settings.set', { key: 'providers' })
    await set('textOnly', false)
  })
})

describe('supervision', () => {
  test('an idle sidecar stops, a busy one does not, and a fork is followed across that', async () => {
    await set('idleSeconds', 0.1)
    const { ended } = await startTurn('busy', 'talk')
    await answerTo('forks', 'first')
    const { session } = await call('forks', 'slash', { text: '/mode think' })
    const pid = hyper.pidOf('forks')
    await expect.poll(() => isRunning(pid)).toBe(false)
    await set('idleSeconds', undefined)
    hyper.release()
    expect(await ended).toMatchObject({ aborted: false })
    expect(await answerTo('forks', 'recall')).toBe('think: first')
    expect(hyper.pidOf(session)).not.toBe(pid)
  })

  test('a caller that leaves aborts its turn', async () => {
    const leaving = new AbortController()
    await startTurn('left', 'talk', leaving.signal)
    leaving.abort()
    await expect.poll(() => hyper.received('left').map(({ method }) => method)).toContain('turn.abort')
  })

  test('a sidecar that ignores an abort is killed, with the commands it started', async () => {
    const { ended } = await startTurn('hung', 'hang')
    const pids = [hyper.pidOf('hung'), commandPid()]
    await set('answerSeconds', 0.3)
    await call('hung', 'turn.abort').catch(() => {})
    expect((await ended).message).toContain('did not cancel its turn')
    await set('answerSeconds', undefined)
    await expect.poll(() => pids.filter(isRunning)).toEqual([])
    expect(await answerTo('hung', 'again')).toBe('You said: again')
  })

  test('a turn does not go on when its last watcher has left', async () => {
    const { submit, leave } = await watch('orphan')
    await submit('turn.start', 'talk')
    leave()
    await expect.poll(() => isRunning(hyper.pidOf('orphan'))).toBe(false)
  })

  test('none outlives a service that stops, and the next one updates the plugin', async () => {
    await startTurn('hung', 'hang')
    const pids = hyper.received().map(({ pid }) => pid)
    await companion.stop()
    await expect.poll(() => [...pids, commandPid()].filter(isRunning)).toEqual([])

    writeFileSync(path.join(bundle, 'index.js'), '// an older build')
    await companion.start()
    const built = readFileSync(builtFile('hyper-plugin', 'index.js'), 'utf8')
    await expect.poll(() => readFileSync(path.join(bundle, 'index.js'), 'utf8') === built).toBe(true)
    expect(await answerTo('forks', 'recall')).toBe('think: first | recall')
  })

  test('none outlives a service that is killed', async () => {
    await startTurn('killed', 'talk')
    const { pid } = await client.call('service.status', {})
    process.kill(pid, 'SIGKILL')
    await expect.poll(() => [pid, hyper.pidOf('killed')].filter(isRunning)).toEqual([])
    await companion.start()
  })
})

describe('uninstall', () => {
  test('keeps the plugin while another profile needs it, and files that are not ours', async () => {
    const { profile } = await client.call('hyper.install', { profile: 'second' })
    writeFileSync(path.join(profile.folder, 'notes.txt'), 'mine')
    await client.call('hyper.uninstall', { profile: 'second' })
    expect(readdirSync(profile.folder)).toEqual(['notes.txt'])
    expect(existsSync(bundle)).toBe(true)
    await expect(client.call('hyper.uninstall', { profile: 'mine' })).rejects.toMatchObject({ code: 'not_found' })
    rmSync(profile.folder, { recursive: true })
  })

  test('removes the profile, the plugin, the routes and the sidecars', async () => {
    await answerTo('last', 'hi')
    const { stderr } = await companion.ok(['hyper', 'uninstall'])
    expect(stderr).toContain('without asking')
    expect(existsSync(path.join(dshHome, 'profiles/hyper'))).toBe(false)
    expect(existsSync(bundle)).toBe(false)
    expect(readFileSync(webManifest, 'utf8')).toBe('{"name":"mine"}')
    await expect(call('last', 'session.list')).rejects.toMatchObject({ code: 'not_found' })
    await expect.poll(() => isRunning(hyper.pidOf('last'))).toBe(false)
    expect((await companion.ok(['hyper', 'uninstall'])).stdout).toContain('has no hyper profile')
  })

  test('of the whole app takes the profile along', async () => {
    const { profile } = await client.call('hyper.install', {})
    await companion.ok(['uninstall'])
    expect([profile.folder, bundle].filter((folder) => existsSync(folder))).toEqual([])
  })
})
