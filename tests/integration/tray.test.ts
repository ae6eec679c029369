// The parts of the tray app that need no Electron, against the real service.
import { mkdirSync } from 'node:fs'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { readDiscovery } from '../../src/client/home.ts'
import { trayMenu } from '../../src/main/menus.ts'
import { Overview } from '../../src/main/overview.ts'
import { relay } from '../../src/main/relay.ts'
import { Supervisor } from '../../src/main/supervisor.ts'
import { passSystemProxy } from '../../src/main/system-proxy.ts'
import { desktopText } from '../../src/shared/locales/desktop/index.ts'
import { createCompanion } from '../support/companion.ts'
import { textPicture } from '../support/pictures.ts'
import { startProviderServer } from '../support/provider-server.ts'

vi.mock('electron', () => ({
  powerMonitor: { on() {} },
  session: { defaultSession: { resolveProxy: async () => 'DIRECT' } },
}))

const companion = createCompanion()
const { client } = companion
mkdirSync(companion.home)
const supervisor = new Supervisor(client)
const overview = new Overview(client, supervisor)
const provider = await startProviderServer({ text: `# Q&A\n${'很长'.repeat(40)}` })
const pid = () => readDiscovery(companion.home)?.pid
const menu = (language = 'en') => trayMenu(desktopText(language), overview, undefined, {})

beforeAll(async () => {
  // A service that the supervisor spawns inherits this process's environment.
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined)
  for (const [name, value] of Object.entries(companion.env)) vi.stubEnv(name, value)
  await supervisor.start()
  await provider.addTo(companion)
})
afterAll(async () => {
  await supervisor.close()
  await Promise.all([companion.close(), provider.close()])
  vi.unstubAllEnvs()
})

const picture = async (words) => (await client.putImage(await textPicture([words]), 'note.png')).id

test('a result appears in the menu as one short line of plain text', async () => {
  await client.call('vision.describe', { images: [await picture('recent')] })
  await expect.poll(() => menu().find(({ id }) => id === 'recent').submenu[0].label).toMatch(/^Q&&A (很长){22}…$/)
})

test('shows work while it lasts, and a page that leaves ends it', async () => {
  provider.next({ hang: true })
  const body = JSON.stringify({ images: [await picture('slow')] })
  const headers = { accept: 'application/x-ndjson' }
  const reply = await relay(
    client,
    new Request('companion://app/v1/vision.describe', { method: 'POST', headers, body }),
  )
  await expect.poll(() => [overview.state, provider.state.running]).toEqual(['working', 1])
  await reply.body.cancel()
  await expect.poll(() => [overview.state, provider.state.running]).toEqual(['ready', 0])
})

test("passes a preview's size on to the window, whose review draws in those pixels", async () => {
  const body = await textPicture(['review'], { width: 400, height: 200 })
  const reply = await relay(client, new Request('companion://app/v1/images/preview', { method: 'POST', body }))
  expect(Object.fromEntries(reply.headers)).toMatchObject({ 'x-image-width': '400', 'x-image-height': '200' })
  await reply.body.cancel()
})

test("passes the system's proxy, also beside a provider that has no address", async ({ onTestFinished }) => {
  const call = vi.spyOn(client, 'call')
  onTestFinished(() => client.call('providers.remove', { id: 'mmx' }))
  passSystemProxy(client, supervisor)
  await client.call('providers.save', { id: 'mmx', kind: 'mmx', check: false })
  await expect
    .poll(() => call.mock.calls)
    .toContainEqual(['providers.setSystemProxy', { rule: 'DIRECT', byOrigin: { [provider.origin]: 'DIRECT' } }])
})

test('a dead key is announced once and asks for attention, in either language', async () => {
  await provider.addTo(companion, { key: { value: 'sk-stand-in-0123456789' } })
  const heard = []
  overview.on('notice', ({ code }) => code === 'key_dead' && heard.push(code))
  provider.state.keys = ['another']
  await client.call('vision.chat', { text: 'Hello' }).catch(() => {})
  await expect.poll(() => heard).toHaveLength(1)
  expect(overview.state).toBe('attention')
  await client.call('vision.chat', { text: 'Again' }).catch(() => {})
  expect(menu().map(({ label }) => label)).toContain('stand-in refuses its key')
  expect(menu('zh-Hans-CN').map(({ label }) => label)).toContain('stand-in 的密钥已失效')
  expect(heard).toEqual(['key_dead'])
})

test('after "stop" it pauses, and adopts the service that the CLI starts', async () => {
  const states = []
  supervisor.on('state', ({ is }) => states.push(is))
  await companion.stop()
  await expect.poll(() => overview.state).toBe('paused')
  const reply = await relay(client, new Request('companion://app/v1/service.status', { method: 'POST' }))
  expect(await reply.json()).toMatchObject({ error: { code: 'service_down' } })
  expect(states).toEqual(['stopped'])
  await companion.start()
  await expect.poll(() => supervisor.state.is).toBe('running')
})

test('restarts a service that crashes, gives up on the fifth time, and tries again when asked', async () => {
  for (let crashes = 1; crashes <= 5; crashes++) {
    const crashed = pid()
    process.kill(crashed, 'SIGKILL')
    const expected = crashes < 5 ? { is: 'running', replaced: true } : { is: 'failed', replaced: false }
    await expect.poll(() => ({ is: supervisor.state.is, replaced: pid() !== crashed })).toEqual(expected)
  }
  expect(overview.state).toBe('attention')
  await supervisor.start()
  expect(supervisor.state.is).toBe('running')
})

test('Quit stops the service', async () => {
  await supervisor.close()
  expect(pid()).toBeUndefined()
})
