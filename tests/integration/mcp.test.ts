import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { builtFile } from '../../src/client/runtime.ts'
import { createCompanion } from '../support/companion.ts'
import { textPicture } from '../support/pictures.ts'
import { startProviderServer } from '../support/provider-server.ts'

const app = createCompanion()
const folder = (name) => path.join(app.root, name)
const mcp = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } })
let server, picture

beforeAll(async () => {
  server = await startProviderServer({ text: 'A red door.' })
  await server.addTo(app, { key: { value: 'sk-for-the-real-provider' } })
  await server.addTo(app, { id: 'finder', kind: 'searxng' })
  picture = await textPicture(['Build failed', 'Retry now'])
  for (const name of ['project', 'allowed', 'work', 'work-private']) {
    mkdirSync(folder(name), { recursive: true })
    writeFileSync(path.join(folder(name), 'shot.png'), picture)
  }
  writeFileSync(path.join(folder('project'), 'after.png'), await textPicture(['Build passed', 'Retry now']))
  mcp.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(folder('project')).href }] }))
  const args = [builtFile('cli', 'index.js'), 'mcp', '--allow-dir', folder('allowed')]
  await mcp.connect(new StdioClientTransport({ command: process.execPath, args, cwd: app.work, env: app.env }))
})
beforeEach(() => server.reset())
afterAll(async () => {
  await mcp.close()
  await app.close()
  await server.close()
})

async function use(name, given) {
  const { isError, content } = await mcp.callTool({ name, arguments: given })
  return { ok: !isError, text: content[0].text }
}
const useJson = async (name, given) => JSON.parse((await use(name, given)).text)

test('the official client lists and calls every tool', async () => {
  const image = 'shot.png'
  const checks = {
    describe_image: async (name) =>
      expect(await useJson(name, { image, prompt: 'What?', model: null })).toMatchObject({
        ok: true,
        task_type: 'image_reasoning',
        tool_used: 'openai:test-vision',
        confidence: 'high',
        result: 'A red door.',
        metadata: { base_url: server.url, attempts: [{ model: 'test-vision', status: 'ok' }] },
      }),
    async describe_images(name) {
      const images = ['after.png', picture.toString('base64'), `data:image/png;base64,${picture.toString('base64')}`]
      expect(await useJson(name, { images })).toMatchObject({ task_type: 'image_reasoning_multi', image_count: 3 })
      expect(server.calls.at(-1).images).toHaveLength(3)
    },
    chat: async (name) => expect(await useJson(name, { text: 'Hello' })).toMatchObject({ ok: true, task_type: 'chat' }),
    image_read_text: async (name) =>
      expect((await use(name, { image, region: [0, 60, 640, 50] })).text).toMatch(/^<untrusted-data .*>\nRetry now\n/),
    image_locate: async (name) =>
      expect((await use(name, { image, target: 'Retry now' })).text).toMatch(/"region":\[[12]\d,[56]\d,/),
    async image_crop(name) {
      const crop = await useJson(name, { image, region: [0, 10, 200, 50], zoom: 2 })
      expect(crop).toMatchObject({ width: 400, height: 100, path: expect.stringContaining(app.home) })
      expect((await use('image_read_text', { image: crop.image })).text).toContain('\nBuild failed\n')
    },
    image_compare: async (name) =>
      expect((await useJson(name, { before: image, after: 'after.png' })).regions).toHaveLength(1),
    image_colors: async (name) => expect((await useJson(name, { image, point: [1, 1] })).point.hex).toBe('#ffffff'),
    web_search: async (name) => expect((await use(name, { query: 'dsh' })).text).toContain('https://example.com/first'),
  }
  const { tools } = await mcp.listTools()
  expect(tools.map(({ name }) => name)).toEqual(Object.keys(checks))
  for (const { name } of tools) await checks[name](name)
})

test('paths stay inside the roots, the working folder and --allow-dir', async () => {
  const reads = async (image) => (await use('image_colors', { image })).ok
  for (const name of ['project', 'allowed', 'work']) expect(await reads(path.join(folder(name), 'shot.png'))).toBe(true)
  symlinkSync(folder('work'), folder('way-in'), 'junction')
  expect(await reads(path.join(folder('way-in'), 'shot.png'))).toBe(true)
  symlinkSync(folder('work-private'), path.join(folder('project'), 'link'), 'junction')
  const outside = path.join(folder('work-private'), 'shot.png')
  for (const image of [
    outside,
    '../work-private/shot.png',
    '../absent.png',
    'link/shot.png',
    pathToFileURL(outside).href,
  ]) {
    expect(await use('image_colors', { image })).toEqual({
      ok: false,
      text: expect.stringContaining('outside the folders'),
    })
  }
  const direct = await app.client.call('tools.call', { name: 'image_colors', arguments: { image: outside } })
  expect(direct).toMatchObject({ ok: false, text: expect.stringContaining('opens no paths') })
})

test('an address from the model receives neither a key nor a request', async () => {
  const stranger = await startProviderServer()
  const envelope = await useJson('describe_image', { image: 'shot.png', base_url: stranger.url })
  expect(envelope.ok).toBe(false)
  expect((await useJson('chat', { text: 'Hi', base_url: stranger.url })).ok).toBe(false)
  expect((await useJson('describe_image', { image: `${stranger.origin}/a.png` })).error).toMatch(/private/)
  expect(stranger.requests).toEqual([])
  expect((await useJson('chat', { text: 'Hi', base_url: server.url })).ok).toBe(true)
  await stranger.close()
})

test.for([
  ['describe_image', {}, /image/],
  ['describe_image', { image: 7 }, /image.*string/],
  ['describe_image', { image: 'shot.png', question: 'What?' }, /question/],
  ['describe_images', { images: Array(21).fill('shot.png') }, /limit of 20/],
  ['chat', { text: '  ' }, /text/],
  ['image_crop', { image: 'shot.png', region: [1, 2, 3] }, /region must be/],
  ['image_crop', { image: '0123456789ab', region: [1, 2, 3, 4] }, /0123456789ab/],
])('%s names what is wrong with its arguments (%#)', async ([name, given, cause]) => {
  expect(await use(name, given)).toEqual({ ok: false, text: expect.stringMatching(cause) })
  expect(server.requests).toEqual([])
})

test('a stopped service is started again', async () => {
  await app.stop()
  expect((await use('image_colors', { image: 'shot.png' })).ok).toBe(true)
})
