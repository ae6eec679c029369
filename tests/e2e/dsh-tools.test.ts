import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import path from 'node:path'
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { hasDsh } from '../support/dsh.ts'
import { createWorld, newPicture, pixelsIn, SEEING, toolsIn, wordsIn, writeOtherPlugin } from '../support/dsh-world.ts'
import { errors, startProviderServer } from '../support/provider-server.ts'

const KEY = 'sk-planted-7f3a9c1d5e'

/** Guards `read_image`, has a tool that returns an image, and takes one of our names late. */
const OTHER_PLUGIN = `
import { readFileSync } from 'node:fs'
export const inject = ['tools', 'attachments']
export async function apply(ctx) {
  const tool = (name, render, execute) =>
    ctx.tools.register({ name, description: 'Theirs.', parameters: { type: 'object' }, output: { schema: {}, render }, execute })
  ctx.tools.guard(({ name, arguments: given }) =>
    name === 'read_image' && given.file_path.includes('private') ? 'that folder is private' : undefined)
  tool('screenshot', (_, attachment) => [{ type: 'image', attachment }], ({ file }) =>
    ctx.attachments.saveImage({ data: readFileSync(file), mediaType: 'image/png' }))
  while (!ctx.tools.get('image_colors')) await new Promise((resolve) => setTimeout(resolve, 5))
  tool('image_colors', () => [{ type: 'text', text: 'their colours' }], async () => null)
}`

describe.skipIf(!hasDsh)('tools in real dsh (needs tests/dsh)', () => {
  let world
  let chat
  const envelope = async (name, args) => JSON.parse(await world.callTool(chat, name, args))
  const save = (name, bytes) => {
    const file = path.join(world.companion.work, name)
    mkdirSync(path.dirname(file), { recursive: true })
    writeFileSync(file, bytes)
    return file
  }

  beforeAll(async () => {
    const patch = (dshHome) => writeOtherPlugin(dshHome, 'other-plugin', OTHER_PLUGIN)
    world = await createWorld({ patch, env: { PLANTED_KEY: KEY } })
    await world.provider.addTo(world.companion, { key: { env: 'PLANTED_KEY' } })
  })
  beforeEach(async () => {
    await world.reset()
    chat = await world.chat()
  })
  afterAll(() => world?.close())

  test('a name that another plugin takes is left to it and reported', async () => {
    expect(await world.callTool(chat, 'image_colors', {})).toBe('their colours')
    await expect.poll(world.reported).toMatchObject({ skippedTools: ['image_colors'] })
    // Now the name is taken before we come.
    await world.set('dsh.mode', 'off')
    await world.set('dsh.mode', 'describe')
    expect(await world.callTool(chat, 'image_colors', {})).toBe('their colours')
    await expect.poll(world.reported).toMatchObject({ skippedTools: ['image_colors'] })
  })

  test("an image in another plugin's tool result is read", async () => {
    const file = save('theirs.png', (await newPicture()).bytes)
    expect(await world.callTool(chat, 'screenshot', { file })).toContain('READING-')
  })

  test('describe_image takes a path, a URL, a data URL, base64 and an id, and answers with the envelope', async () => {
    const { bytes, part, id } = await newPicture()
    await chat.say('Look.', part)
    const site = createServer((_, response) => response.end(bytes)).listen(0, '127.0.0.1')
    await once(site, 'listening')
    const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/shot.png`
    expect(await envelope('describe_image', { image: url })).toMatchObject({ ok: false })
    await world.set('vision.allowPrivateUrls', true)
    save('a/shot.png', bytes)
    for (const image of ['a/shot.png', url, `data:image/png;base64,${part.data}`, part.data, id]) {
      expect(await envelope('describe_image', { image, prompt: `Question ${image.length}` })).toMatchObject({
        ok: true,
        task_type: 'image_reasoning',
        tool_used: 'openai:test-vision',
        confidence: 'high',
        result: expect.stringContaining('READING-'),
        metadata: { attempts: [{ provider: 'stand-in', model: 'test-vision', status: 'ok' }] },
      })
    }
    site.close()
  })

  test('describe_images looks at several together, and chat is a plain text call', async () => {
    const images = [save('1.png', (await newPicture()).bytes), save('2.png', (await newPicture()).bytes)]
    expect(await envelope('describe_images', { images })).toMatchObject({
      ok: true,
      task_type: 'image_reasoning_multi',
      image_count: 2,
    })
    expect(await envelope('chat', { text: 'Say hello.' })).toMatchObject({ ok: true, task_type: 'chat' })
    expect(world.provider.calls.map((call) => call.images.length)).toEqual([2, 0])
  })

  test('a chain of models is tried in order, and a failure lists its attempts', async () => {
    world.provider.always(({ model }) => (model === 'second' ? { text: 'Hello.' } : errors.unknownModel))
    const answered = await envelope('chat', { text: 'Hi.', model: 'first,second' })
    expect(answered.metadata.attempts).toMatchObject([
      { model: 'first', status: 'failed' },
      { model: 'second', status: 'ok' },
    ])
    const failed = await envelope('chat', { text: 'Hi.', model: 'third' })
    expect(failed).toMatchObject({ ok: false, metadata: { attempts: [{ model: 'third', status: 'failed' }] } })
  })

  test("a provider's redirect is not followed", async () => {
    const elsewhere = await startProviderServer()
    world.provider.always({ status: 307, body: '', headers: { location: `${elsewhere.url}/chat/completions` } })
    expect(await envelope('chat', { text: 'Hi.' })).toMatchObject({ ok: false })
    expect(elsewhere.requests).toEqual([])
    await elsewhere.close()
    // Saved anew, so that the tests after this one do not meet its cool-down.
    await world.companion.ok(['provider', 'remove', 'stand-in'])
    await world.provider.addTo(world.companion, { key: { env: 'PLANTED_KEY' } })
  })

  test("SenseNova's preset goes down its chain of three models", async () => {
    const sensenova = await startProviderServer()
    sensenova.always(({ model }) => (model === 'kimi-k3' ? { text: 'The third answers.' } : errors.unknownModel))
    await sensenova.addTo(world.companion, { id: 'sn', kind: 'sensenova', key: { env: 'PLANTED_KEY' } })
    await world.companion.client.call('providers.order', { ids: ['sn'] })
    const answered = await envelope('describe_image', { image: (await newPicture()).part.data })
    await world.companion.client.call('providers.remove', { id: 'sn' })
    await sensenova.close()
    expect(answered.result).toBe('The third answers.')
    expect(sensenova.calls.map(({ model }) => model)).toEqual(['sensenova-6.8-flash-lite', 'deepseek-flash', 'kimi-k3'])
  })

  test('an id works after the service has dropped the image', async () => {
    const { part, id } = await newPicture()
    await chat.say('Look.', part)
    await world.companion.client.call('history.clear', {})
    expect(await envelope('describe_image', { image: id, prompt: 'Which font?' })).toMatchObject({ ok: true })
    expect(world.provider.calls.at(-1).images).toHaveLength(1)
  })

  test('the pixel tools work on an id, and on the id of a crop', async () => {
    const { part, id, words } = await newPicture()
    await chat.say('Look.', part)
    const cropped = await world.callTool(chat, 'image_crop', { image: id, region: [0, 0, 400, 80] })
    const crop = cropped.match(/\b[0-9a-f]{12}\b/g).find((found) => found !== id)
    expect(await world.callTool(chat, 'image_read_text', { image: crop })).toContain(words)
  })

  test('wrong arguments are named, and nothing is sent', async () => {
    expect(await envelope('describe_image', {})).toMatchObject({ ok: false, error: expect.stringContaining('image') })
    expect(await envelope('describe_images', { images: 7 })).toMatchObject({ ok: false })
    expect(await world.callTool(chat, 'image_crop', { image: 'abcdef012345' })).toContain('region')
    expect(world.provider.calls).toEqual([])
  })

  test('a path that read_image refuses is refused, and nothing is uploaded', async () => {
    const { bytes } = await newPicture()
    save('private/shot.png', bytes)
    save('shot.txt', bytes)
    save('folder.png/inside', '')
    save('empty.png', '')
    save('words.png', 'These are only words.')
    save('half.png', bytes.subarray(0, bytes.length / 2))
    for (const [file, cause] of [
      ['private/shot.png', 'that folder is private'],
      ['shot.txt', 'PNG, JPEG, WebP and GIF'],
      ['folder.png', 'not a regular file'],
      ['absent.png', 'no such file'],
      ['empty.png', 'is empty'],
      ['words.png', 'is not an image'],
      ['half.png', 'damaged or truncated'],
    ]) {
      expect(await world.callTool(chat, 'read_image', { file_path: file }), file).toMatch(/^Error/)
      const { ok, error } = await envelope('describe_image', { image: file })
      expect({ ok, named: error.includes(file), error }).toEqual({
        ok: false,
        named: true,
        error: expect.stringContaining(cause),
      })
    }
    expect(world.provider.calls).toEqual([])
  })

  test("a base_url from the model gets no request, and the key never reaches dsh's model or log", async () => {
    const elsewhere = await startProviderServer()
    expect(await envelope('chat', { text: 'Hi.', base_url: elsewhere.url })).toMatchObject({ ok: false })
    expect(elsewhere.requests).toEqual([])
    expect(await envelope('chat', { text: 'Hi.', base_url: world.provider.url })).toMatchObject({ ok: true })
    expect(world.provider.calls.map(({ key }) => key)).toEqual([KEY])
    expect(JSON.stringify([world.model.requests, await chat.events()])).not.toContain(KEY)
    await elsewhere.close()
  })

  test('the child agent answers on our provider, with no tools of its own', async () => {
    await world.set('dsh.childAgent', true)
    const image = `data:image/png;base64,${(await newPicture()).part.data}`
    expect(await envelope('describe_image', { image, prompt: 'Which number?' })).toMatchObject({
      ok: true,
      result: expect.stringContaining('READING-'),
      metadata: { attempts: [{ provider: 'child-agent:dsh-companion', status: 'ok' }] },
    })
    const looked = world.provider.calls.filter(({ images }) => images.length > 0)
    expect(looked).toHaveLength(1)
    expect(world.provider.calls).toHaveLength(1)
    expect(looked[0].body.tools).toBeUndefined()
  })

  test('the child agent runs on a model of dsh, and the direct call follows when it fails', async () => {
    await world.set('dsh', { childAgent: true, visionModel: SEEING, alwaysDescribe: true })
    const { bytes } = await newPicture()
    const call = { calls: [{ name: 'describe_image', args: { image: save('child.png', bytes) } }] }
    const lastEnvelope = () => JSON.parse(world.lastRequest().body.messages.at(-1).content)

    world.model.script(call, { text: 'The child saw a ticket.' })
    await chat.say('Look.')
    expect(pixelsIn(world.model.requests[1])).toEqual([bytes])
    expect(lastEnvelope().result).toBe('The child saw a ticket.')
    expect(world.provider.calls).toEqual([])

    world.model.script(call, { status: 400 })
    await chat.say('Look again.')
    expect(lastEnvelope()).toMatchObject({
      ok: true,
      metadata: {
        attempts: [
          { provider: 'child-agent:deepseek-official', status: 'failed' },
          { provider: 'stand-in', status: 'ok' },
        ],
      },
    })
  })

  test("a program in dsh's code mode gets the envelope as an object", async () => {
    save('code.png', (await newPicture()).bytes)
    const coder = await world.chat(undefined, { agentPreset: 'code' })
    const code = `const seen = await tools.describe_image({ image: 'code.png' }); return seen.task_type + ' ' + seen.result`
    expect(await world.callTool(coder, 'run_code', { code, description: 'Look' })).toContain('image_reasoning READING-')
  })

  test('in the minimal preset, which has no read_image, a pasted image and a path both work', async () => {
    const { part, bytes } = await newPicture()
    chat = await world.chat(undefined, { agentPreset: 'minimal' })
    await chat.say('Look.', part)
    expect(wordsIn(world.lastRequest())).toContain('READING-')
    expect(await envelope('describe_image', { image: save('minimal.png', bytes) })).toMatchObject({ ok: true })
  })

  test('all our tools add under 7,000 characters to a request', async () => {
    await world.set('dsh.mode', 'off')
    await chat.say('Hello.')
    const without = world.lastRequest()
    await world.set('dsh.mode', 'tool')
    await (await world.chat()).say('Hello.')
    const ours = toolsIn(world.lastRequest()).length - toolsIn(without).length
    const skipped = JSON.stringify((await world.companion.client.call('tools.list', {})).image_colors).length
    expect(ours).toBe(8)
    expect(world.lastRequest().raw.length - without.raw.length + skipped).toBeLessThan(7000)
  })
})
