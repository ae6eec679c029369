import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { DatabaseSync } from 'node:sqlite'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { readDiscovery } from '../../src/client/home.ts'
import { createCompanion, isRunning } from '../support/companion.ts'

let app
beforeEach(() => void (app = createCompanion()))
afterEach(() => app.close())

const onWindows = process.platform === 'win32'
const inHome = (name) => path.join(app.home, name)
const setAside = (name) => readdirSync(app.home).filter((file) => file.startsWith(`${name}.damaged-`))

function post(route, headers, body = '{}') {
  return new Promise((resolve, reject) => {
    request({ socketPath: readDiscovery(app.home).socket, method: 'POST', path: route, headers }, (response) => {
      text(response).then((reply) => resolve({ status: response.statusCode, ...JSON.parse(reply) }), reject)
    })
      .on('error', reject)
      .end(body)
  })
}

describe('life cycle', () => {
  test('status starts nothing; a command starts the service on Node 24; stop leaves nothing behind', async () => {
    expect(await app.cli(['status'])).toMatchObject({ exitCode: 1, stdout: 'Not running.' })
    expect(existsSync(app.home)).toBe(false)
    await app.start()
    const { node, pid } = await app.json(['status'])
    expect(node).toMatch(/^24\./)
    const { socket } = readDiscovery(app.home)
    await app.stop()
    expect(readDiscovery(app.home)).toBeUndefined()
    expect(existsSync(socket)).toBe(false)
    await expect.poll(() => isRunning(pid)).toBe(false)
  })

  test('commands that start at once share one service, and a second serve is refused', async () => {
    await Promise.all([app.start(), app.start(), app.start(), app.start()])
    const starts = () => readFileSync(inHome('logs/service.log'), 'utf8').match(/"msg":"started"/g)
    await expect.poll(starts).toHaveLength(1)
    expect(await app.cli(['serve'])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('already runs') })
    expect((await app.json(['status'])).running).toBe(true)
  })

  test('after a crash, status tells the truth and the next command recovers', async () => {
    await app.start()
    const { pid } = readDiscovery(app.home)
    process.kill(pid, 'SIGKILL')
    await expect.poll(() => isRunning(pid)).toBe(false)
    expect((await app.cli(['status'])).exitCode).toBe(1)
    await app.start()
    expect((await app.json(['status'])).pid).not.toBe(pid)
  })

  test.for(['SIGINT', 'SIGKILL'])('the service ends with serve on %s', async (signal) => {
    const serve = app.cli(['serve'])
    await new Promise((resolve) => serve.stderr.once('data', resolve))
    const { pid } = readDiscovery(app.home)
    serve.kill(signal)
    await expect.poll(() => isRunning(pid)).toBe(false)
    expect((await serve).exitCode).toBe(signal === 'SIGINT' && !onWindows ? 0 : undefined)
  })

  test('a home with a long Chinese path works', async () => {
    const env = { DSH_COMPANION_HOME: path.join(app.root, '很长的 目录'.repeat(10)) }
    await app.ok(['config', 'list'], { env })
    const { socket } = readDiscovery(env.DSH_COMPANION_HOME)
    await app.ok(['stop'], { env })
    expect(existsSync(onWindows ? socket : path.dirname(socket))).toBe(false)
  })
})

describe('the socket', () => {
  test('needs the token, tells protocol versions apart, and names what is wrong with a request', async () => {
    await app.start()
    const authorization = `Bearer ${readDiscovery(app.home).token}`
    expect(await post('/v1/service.status', {})).toMatchObject({ status: 401 })
    expect(await post('/v1/service.status', { authorization: 'Bearer wrong' })).toMatchObject({ status: 401 })
    const older = { authorization, 'x-companion-protocol': 0 }
    expect((await post('/v1/settings.get', older)).error).toMatchObject({
      code: 'protocol_mismatch',
      message: expect.stringContaining('caller is older'),
    })
    expect((await post('/v1/service.status', older)).result.protocol).toBe(1)
    expect((await post('/v1/history.get', { authorization }, '{"id":"x"}')).error.message).toMatch(/^id: /)
    expect((await post('/v1/history.get', { authorization }, '{"id"')).error.message).toContain('not JSON')
    expect(await post('/v1/no.such', { authorization })).toMatchObject({ status: 404 })
  })

  test.skipIf(onWindows)('and its token are for the user alone', async () => {
    await app.ok(['config', 'set', 'language', 'en'])
    const mode = (file) => statSync(file).mode & 0o777
    expect([app.home, path.dirname(readDiscovery(app.home).socket)].map(mode)).toEqual([0o700, 0o700])
    expect(['service.json', 'settings.json', 'history.db'].map(inHome).map(mode)).toEqual([0o600, 0o600, 0o600])
  })
})

describe('settings', () => {
  test('are checked, kept across restarts and reset', async () => {
    await app.ok(['config', 'set', 'vision.deadlineSeconds', '30'])
    await app.ok(['config', 'set', 'vision.prompt', '42'])
    for (const [key, value] of [
      ['vision.deadlineSeconds', 'soon'],
      ['vision.deadline', '5'],
      ['__proto__.x', '1'],
    ]) {
      expect(await app.cli(['config', 'set', key, value])).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining(key),
      })
    }
    await app.stop()
    expect(await app.json(['config', 'get', 'vision'])).toMatchObject({ deadlineSeconds: 30, prompt: '42' })
    expect(await app.json(['config', 'reset', 'vision.deadlineSeconds'])).toBe(90)
  })

  test('saved by hand in Notepad apply at once', async () => {
    await app.start()
    writeFileSync(inHome('settings.json'), '\ufeff{\r\n  "localOnly": true\r\n}\r\n')
    await expect.poll(async () => (await app.client.call('settings.get', {})).localOnly).toBe(true)
    expect((await app.client.call('settings.set', { key: 'language', value: 'en' })).localOnly).toBe(true)
  })
})

describe('stored data', () => {
  test.for(['settings.json', 'history.db'])('a damaged %s is set aside and the user is told', async (name) => {
    await app.start()
    await app.stop()
    const damage = '{"half a file'.repeat(100)
    writeFileSync(inHome(name), damage)
    expect((await app.ok(['history'])).stderr).toContain(`${name}.damaged-`)
    expect(setAside(name).map((file) => readFileSync(inHome(file), 'utf8'))).toEqual([damage])
  })

  test('so is a database that is damaged past its header', async () => {
    await app.start()
    await app.stop()
    const damaged = readFileSync(inHome('history.db')).fill(0x5a, 5 * 4096)
    writeFileSync(inHome('history.db'), damaged)
    expect((await app.ok(['history'])).stderr).toContain('history.db.damaged-')
    expect(setAside('history.db').map((file) => readFileSync(inHome(file)).equals(damaged))).toEqual([true])
  })

  test.for(['settings.json', 'history.db'])('a %s from a newer version is refused untouched', async (name) => {
    await app.start()
    await app.stop()
    if (name === 'settings.json') writeFileSync(inHome(name), '{"version":99,"language":{"new":"shape"}}')
    else {
      using db = new DatabaseSync(inHome(name))
      db.exec('PRAGMA user_version = 99')
    }
    const before = readFileSync(inHome(name))
    expect(await app.cli(['history'])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('newer dsh-companion'),
    })
    expect(readFileSync(inHome(name)).equals(before)).toBe(true)
    expect(setAside(name)).toEqual([])
  })
})

test('wrong usage exits 2, and help exits 0', async () => {
  expect((await app.cli(['describe'])).exitCode).toBe(2)
  expect((await app.cli(['no-such-command'])).exitCode).toBe(2)
  expect(await app.cli(['backup', 'restor'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('has no command "restor"'),
  })
  expect(await app.cli(['describe', '--help'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('--fresh'),
  })
})
