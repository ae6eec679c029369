// Newer releases of dsh do not install whole, but their model layer loads by itself, on its own Cordis. The built
// plugin runs on that; only the attachment store and the model are stand-ins.
import { createHash } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { builtFile } from '../../src/client/runtime.ts'
import { createCompanion } from '../support/companion.ts'
import { newPicture } from '../support/dsh-world.ts'
import { startProviderServer } from '../support/provider-server.ts'

const packages = path.resolve(import.meta.dirname, '../dsh/llm')
const versions = readdirSync(packages)
const installed = versions.every((version) => existsSync(path.join(packages, version, 'node_modules')))

const companion = createCompanion()
let provider
let readings = 0

beforeAll(async () => {
  vi.stubEnv('DSH_COMPANION_HOME', companion.home)
  provider = await startProviderServer()
  provider.always(() => ({ text: `READING-${++readings}.` }))
  await provider.addTo(companion)
})
afterAll(async () => {
  await companion.close()
  await provider.close()
})

describe.skipIf(!installed).each(versions)('the plugin on dsh-llm %s (needs tests/dsh/llm)', (version) => {
  const require = createRequire(path.join(packages, version, 'package.json'))
  const files = new Map()
  /** What the model was given, newest last. */
  const given = []
  const log = []
  const session = { header: {}, snapshotEvents: () => log, append: vi.fn() }
  let ctx
  let llm
  let plugin

  const takesImages = async () => (await ctx.llm.resolveModelInfo('test', 'blind')).inputModalities.includes('image')
  const addCopy = () => ctx.plugin({ ...require(builtFile('plugin', 'index.js')) })

  async function loadPlugin() {
    plugin = addCopy()
    await vi.waitUntil(takesImages, 30_000)
  }

  beforeAll(async () => {
    llm = require('@deepseek-ai/dsh-llm')
    ctx = new (require('@deepseek-ai/cordis').Context)()
    await ctx.plugin(llm.LlmRuntime)
    ctx.provide('attachments', { readImage: async ({ attachmentId }) => ({ data: files.get(attachmentId) }) })
    ctx.provide('sessions', { get: () => session })
    class Model extends llm.LlmAdapter {
      async resolveModel(provider, id) {
        return { provider, id, name: id, inputModalities: id === 'sees' ? ['text', 'image'] : ['text'] }
      }
      async *stream({ messages }) {
        given.push(JSON.stringify(messages))
        yield { type: 'finish', reason: { kind: 'stop' } }
      }
    }
    ctx.llm.registerAdapter(['test'], new Model())
    await loadPlugin()
  })
  afterAll(() => ctx.fiber.dispose())

  async function imageBlock() {
    const { bytes } = await newPicture()
    const attachmentId = `sha256:${createHash('sha256').update(bytes).digest('hex')}`
    files.set(attachmentId, bytes)
    return {
      type: 'image',
      attachment: { attachmentId, mediaType: 'image/png', width: 640, height: 80, bytes: bytes.length },
    }
  }

  /** Logs a turn with a pasted image and one in a tool's result, in this release's own shapes. */
  async function imageTurn() {
    const pasted = llm.createUserMessage({ source: { kind: 'user' }, content: [await imageBlock()] })
    const call = llm.createAssistantMessage({
      source: { provider: 'test', model: 'blind' },
      content: [{ type: 'tool-call', id: 'c1', name: 'read_image', arguments: '{}' }],
    })
    const result = llm.createToolResultMessage({ callId: 'c1', isError: false, content: [await imageBlock()] })
    log.push(
      { type: 'turn/start' },
      { type: 'user/message', data: pasted },
      { type: 'tool/result', data: { message: result } },
    )
    return [pasted, call, result]
  }

  async function ask(model, messages) {
    const chunks = await Array.fromAsync(ctx.llm.stream({ provider: 'test', model, messages, sessionId: version }))
    expect(chunks.at(-1)).toEqual({ type: 'finish', reason: { kind: 'stop' } })
    return chunks
  }

  test('a text-only model gets readings, which the service keeps fixed without the log', async () => {
    const messages = await imageTurn()
    await ask('blind', messages)
    const first = given.at(-1)
    expect(first.match(/READING-/g)).toHaveLength(2)
    expect(first).not.toContain('"type":"image"')
    expect(session.append).not.toHaveBeenCalled()
    await expect.poll(() => companion.client.call('plugin.list', {})).toMatchObject([{ features: ['images'] }])

    // Even a new reading of the same image does not reach a conversation that has had one.
    const image = messages[0].content[0].attachment.attachmentId.slice('sha256:'.length)
    await companion.client.call('vision.describe', { images: [image], fresh: true })
    await plugin.dispose()
    expect(await takesImages()).toBe(false)
    await loadPlugin()
    log.push({ type: 'turn/start' })
    await ask('blind', messages)
    expect(given.at(-1)).toBe(first)
  })

  test('a second copy waits, and takes over when the first is unloaded', async () => {
    const links = () => companion.client.call('plugin.list', {})
    await expect.poll(links).toHaveLength(1)
    const [first] = await links()
    const second = addCopy()
    await second
    await ask('blind', await imageTurn())
    expect((await links()).map(({ since }) => since)).toEqual([first.since])

    await plugin.dispose()
    plugin = second
    await expect.poll(async () => (await links()).map(({ since }) => since > first.since)).toEqual([true])
    await expect.poll(takesImages).toBe(true)
  })

  test('a model that sees gets the request as it is', async () => {
    const messages = await imageTurn()
    await ask('sees', messages)
    expect(given.at(-1)).toBe(JSON.stringify(messages))
  })

  test("route mode runs on our provider, and the next turn goes to the user's model with no new reading", async () => {
    await companion.client.call('settings.set', { key: 'dsh.mode', value: 'route' })
    await expect.poll(() => ctx.llm.listProviders().map(({ id }) => id)).toContain('dsh-companion')
    const messages = await imageTurn()
    provider.next({ text: 'Routed.' })
    expect(await ask('blind', messages)).toContainEqual({ type: 'text-delta', index: 1, text: 'Routed.' })
    expect(provider.calls.at(-1).images).toHaveLength(2)
    expect(provider.calls.at(-1).body.messages.map(({ role }) => role)).toContain('tool')

    const calls = provider.calls.length
    log.push({ type: 'turn/start' })
    await ask('blind', messages)
    await companion.client.call('settings.set', { key: 'dsh.mode' })
    expect(given.at(-1).match(/answered\]/g)).toHaveLength(2)
    expect(provider.calls).toHaveLength(calls)
  })
})
