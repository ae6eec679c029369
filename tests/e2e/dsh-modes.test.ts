import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { hasDsh } from '../support/dsh.ts'
import { BLIND, COMPLETED, createWorld, newPicture, pixelsIn, SEEING, toolsIn, wordsIn } from '../support/dsh-world.ts'
import { errors } from '../support/provider-server.ts'

const answersIn = async (chat) =>
  (await chat.events())
    .filter(({ type }) => type === 'assistant/message')
    .flatMap(({ data }) => data.message.content.flatMap(({ type, text }) => (type === 'text' ? text : [])))

describe.skipIf(!hasDsh)('modes in real dsh (needs tests/dsh)', () => {
  let world
  beforeAll(async () => void (world = await createWorld()))
  beforeEach(() => world.reset())
  afterAll(() => world?.close())

  const picker = async (chat) => world.web.rpc('session.models', { sessionId: chat.id })
  const toolNames = () => toolsIn(world.lastRequest()).map(({ name }) => name)

  test('tool mode: the model gets a reference and calls vision_describe', async () => {
    const { part, id } = await newPicture()
    await world.set('dsh.mode', 'tool')
    const chat = await world.chat()
    await chat.say('Look.', part)
    expect(wordsIn(world.lastRequest())).toContain(`call vision_describe with image "${id}"`)
    expect(world.provider.calls).toEqual([])
    expect(await world.callTool(chat, 'vision_describe', { image: id, prompt: 'Which colour?' })).toContain('READING-')
    expect(world.provider.calls[0].prompt).toContain('Which colour?')

    await world.set('dsh.mode', 'describe')
    await chat.say('Go on.')
    expect(toolNames()).not.toContain('vision_describe')
  })

  test('off mode: nothing is read, no image is refused, and old images are hidden from a text-only model', async () => {
    await world.set('dsh.mode', 'off')
    const chat = await world.chat(SEEING)
    await chat.say('Look.', (await newPicture()).part)
    await world.choose(chat, BLIND)
    expect(await chat.say('And this.', (await newPicture()).part)).toEqual(COMPLETED)
    expect(wordsIn(world.lastRequest()).match(/reading images is turned off/g)).toHaveLength(2)
    expect(toolNames()).not.toContain('describe_image')
    expect(world.provider.calls).toEqual([])
    expect(JSON.stringify(await chat.events()).match(/"type":"image"/g).length).toBeGreaterThanOrEqual(2)
  })

  test("a profile's own mode wins over the shared one, and another profile's does not", async () => {
    await world.set(['dsh', 'profiles', `${world.profile}-other`, 'mode'], 'off')
    await (await world.chat()).say('Look.', (await newPicture()).part)
    expect(wordsIn(world.lastRequest())).toContain('READING-')
    await world.set(['dsh', 'profiles', world.profile, 'mode'], 'tool')
    await (await world.chat()).say('Look.', (await newPicture()).part)
    expect(wordsIn(world.lastRequest())).toContain('call vision_describe')
  })

  test.each([
    ['always describe', ['dsh', 'alwaysDescribe'], true, SEEING],
    ['"this model does not see"', ['dsh', 'modelSees', 'deepseek-official/sees'], false, SEEING],
    [
      '"this model sees", where its adapter refuses',
      ['dsh', 'modelSees', `${BLIND.provider}/${BLIND.model}`],
      true,
      BLIND,
    ],
  ])('%s gives the reading', async (_, key, value, model) => {
    await world.set(key, value)
    expect(await (await world.chat(model)).say('Look.', (await newPicture()).part)).toEqual(COMPLETED)
    expect(pixelsIn(world.lastRequest())).toEqual([])
    expect(wordsIn(world.lastRequest())).toContain('READING-')
  })

  test("the user's own question replaces that of the general reading", async () => {
    await world.set('vision.prompt', 'List the buttons.')
    await (await world.chat()).say('Look.', (await newPicture()).part)
    await world.set('vision.prompt', undefined)
    expect(world.provider.calls[0].prompt).toContain('List the buttons.')
  })

  test('our providers are in the model picker only while route mode or the child agent needs them', async () => {
    const chat = await world.chat()
    const listed = async () => JSON.stringify((await picker(chat)).groups).includes('dsh-companion')
    expect(await listed()).toBe(false)
    await world.set('dsh.mode', 'route')
    expect(await listed()).toBe(true)
    await world.set('dsh', { childAgent: true })
    expect(await listed()).toBe(true)
    await world.set('dsh.visionModel', SEEING)
    expect(await listed()).toBe(false)
  })

  test("route mode: the image turn and its tool steps run on our provider, and the next on the user's model", async () => {
    await world.set('dsh.mode', 'route')
    const chat = await world.chat({ ...BLIND, reasoningEffort: 'low' })
    await chat.say('Hello.')
    const usual = world.lastRequest().body
    world.provider.next(
      { text: 'Let me check.', toolCalls: [{ name: 'glob', arguments: { pattern: '*.none' } }] },
      { text: ['It is ', 'a ticket.'] },
    )
    expect(await chat.say('Look.', (await newPicture()).part)).toEqual(COMPLETED)
    expect(world.model.requests).toHaveLength(1)
    expect(world.provider.calls.map(({ images }) => images.length)).toEqual([1, 1])
    expect(world.provider.calls[0].body.reasoning_effort).toBeUndefined()
    expect(world.provider.calls[1].body.messages.at(-1).role).toBe('tool')
    expect(await answersIn(chat)).toEqual(['ok', 'Let me check.', 'It is a ticket.'])
    expect((await picker(chat)).current).toMatchObject(BLIND)

    await chat.say('Thanks.')
    const { model, reasoning_effort, max_tokens } = usual
    expect(world.lastRequest().body).toMatchObject({ model, reasoning_effort, max_tokens })
    expect(pixelsIn(world.lastRequest())).toEqual([])
    expect(wordsIn(world.lastRequest())).toMatch(/answered\].*It is a ticket\./s)
    // DeepSeek refuses a turn with tool calls that has no reasoning.
    const routed = world
      .lastRequest()
      .body.messages.filter(({ role }) => role === 'assistant')
      .slice(1)
    expect(routed).toMatchObject(Array(2).fill({ reasoning_content: expect.stringContaining('dsh-companion/vision') }))
    expect(world.provider.calls).toHaveLength(2)
  })

  test("route mode on a model of dsh drops the effort and cap of the user's model", async () => {
    const { part, bytes } = await newPicture()
    await world.set('dsh', { mode: 'route', visionModel: SEEING })
    const chat = await world.chat({ ...BLIND, reasoningEffort: 'low' })
    await chat.say('Look.', part)
    expect(world.lastRequest().body).toMatchObject({ model: SEEING.model, max_tokens: 777 })
    expect(world.lastRequest().body.reasoning_effort).not.toBe('low')
    expect(pixelsIn(world.lastRequest())).toEqual([bytes])
    await chat.say('Thanks.')
    expect(world.lastRequest().body).toMatchObject({ model: BLIND.model, reasoning_effort: 'low' })
    expect(world.provider.calls).toEqual([])
  })

  test('"this machine only" keeps route mode off the models of dsh', async () => {
    await world.set('dsh', { mode: 'route', visionModel: SEEING })
    await world.set('localOnly', true)
    await (await world.chat()).say('Look.', (await newPicture()).part)
    await world.set('localOnly', false)
    expect(world.model.requests).toEqual([])
    expect(world.provider.calls).toHaveLength(1)
  })

  test('route mode describes when the vision model fails, in the first step or a later one', async () => {
    await world.set('dsh', { mode: 'route', visionModel: SEEING })
    const glob = { calls: [{ name: 'glob', args: { pattern: '*.none' } }] }
    for (const [script, models] of [
      [
        [{ status: 400 }, glob],
        [SEEING, BLIND, BLIND],
      ],
      [
        [glob, { status: 400 }],
        [SEEING, SEEING, BLIND],
      ],
    ]) {
      world.model.reset()
      world.model.script(...script)
      expect(await (await world.chat()).say('Look.', (await newPicture()).part)).toEqual(COMPLETED)
      expect(world.model.requests.map(({ body }) => body.model)).toEqual(models.map(({ model }) => model))
      expect(wordsIn(world.lastRequest())).toContain('READING-')
    }
  })

  test('a cancel reaches the provider of a routed turn', async () => {
    await world.set('dsh.mode', 'route')
    const chat = await world.chat()
    expect(await world.cancelAtProvider(chat)).toMatchObject({ kind: 'aborted' })
    await expect.poll(() => world.provider.calls[0].cancelled).toBe(true)
    expect(await chat.say('Go on.')).toEqual(COMPLETED)
  })

  test('"Send to dsh" adds an image to the chosen conversation for its next turn', async () => {
    const { client } = world.companion
    const [chat, other] = [await world.chat(), await world.chat()]
    await other.say('Hello.')
    await chat.say('Hello.')
    const [target] = await client.call('plugin.conversations', {})
    expect(target).toMatchObject({ id: chat.id, folder: world.companion.work, profile: world.profile })
    expect(target.title).not.toBe('')

    // dsh takes no SVG, so it gets a picture of it.
    const drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"><circle r="99"/></svg>'
    const picture = await newPicture()
    for (const bytes of [picture.bytes, Buffer.from(drawing)]) {
      const { id: image } = await client.putImage(bytes, 'dropped')
      await client.call('plugin.sendImage', { link: target.link, conversation: chat.id, image })
    }
    expect(world.model.requests).toHaveLength(2)
    await chat.say('What did I send?')
    expect(world.model.requests).toHaveLength(3)
    expect(wordsIn(world.lastRequest())).toMatch(new RegExp(`${picture.id}.*READING-.*READING-.*What did I send`, 's'))
    await other.say('And here?')
    expect(wordsIn(world.lastRequest())).not.toContain('READING-')

    const lost = { link: target.link, conversation: 'gone', image: picture.id }
    await expect(client.call('plugin.sendImage', lost)).rejects.toThrow('no longer open')
  })

  test('an answer that breaks off in route mode is dropped, and the image is described', async () => {
    await world.set('dsh.mode', 'route')
    world.provider.next({ text: 'It is a', midway: errors.server.body })
    const chat = await world.chat()
    expect(await chat.say('Look.', (await newPicture()).part)).toEqual(COMPLETED)
    expect(await answersIn(chat)).toEqual(['ok'])
    expect(wordsIn(world.lastRequest())).toContain('READING-')
  })
})
