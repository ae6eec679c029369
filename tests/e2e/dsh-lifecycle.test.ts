import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { builtFile } from '../../src/client/runtime.ts'
import { hasDsh } from '../support/dsh.ts'
import { COMPLETED, createWorld, newPicture, pixelsIn, SEEING, toolsIn, wordsIn } from '../support/dsh-world.ts'

// One story, in order: each test leaves dsh as the next one needs it.
describe.skipIf(!hasDsh)('the plugin from connect to removal (needs tests/dsh)', () => {
  let world
  const byMode = new Map()
  const features = async () => (await world.reported())?.features
  const installed = () => path.join(world.companion.dshHome, 'profiles', 'node_modules', 'dsh-companion-plugin')

  beforeAll(async () => {
    world = await createWorld({ connect: false })
    await world.reset()
  })
  afterAll(() => world?.close())

  test('connect reaches a dsh that is running', async () => {
    const { part } = await newPicture()
    const chat = await world.chat()
    await expect(chat.prompt('Look.', part)).rejects.toThrow('does not support image input')
    await world.companion.ok(['connect'])
    await expect.poll(features).toContain('images')
    expect(await chat.say('Look.', part)).toEqual(COMPLETED)
    expect(wordsIn(world.lastRequest())).toContain('READING-')
  })

  test('after both programs restart, an image costs no call and the prefix is the same', async () => {
    const { part } = await newPicture()
    const { id } = await world.chat()
    await world.web.conversation(id).say('Look.', part)
    const before = world.lastRequest().body.messages.slice(1)
    const calls = world.provider.calls.length
    await world.companion.stop()
    await world.restartDsh()
    await world.companion.start()

    await world.web.conversation(id).say('Go on.')
    expect(world.lastRequest().body.messages.slice(1, before.length + 1)).toEqual(before)
    await (await world.chat()).say('Look.', part)
    expect(wordsIn(world.lastRequest())).toContain('READING-')
    expect(world.provider.calls).toHaveLength(calls)
  })

  test('with the service stopped dsh boots and works, and a missed image is read once it is back', async () => {
    await (await world.chat()).say('Hello.')
    const usual = world.lastRequest()
    await world.companion.stop()
    await world.restartDsh()
    const chat = await world.chat()
    expect(await chat.say('Hello.')).toEqual(COMPLETED)
    expect(wordsIn(world.lastRequest())).toBe(wordsIn(usual))
    expect(toolsIn(world.lastRequest())).toEqual(toolsIn(usual))

    expect(await chat.say('Look.', (await newPicture()).part)).toEqual(COMPLETED)
    const noticed = world.lastRequest().body.messages
    expect(wordsIn(world.lastRequest())).toContain('"dsh-companion serve"')
    expect(await world.callTool(chat, 'chat', { text: 'hi' })).toContain('dsh-companion serve')
    expect(world.lastRequest().body.messages.slice(0, noticed.length)).toEqual(noticed)

    // The notice is in dsh's log, so it is known for one after a restart too.
    await world.restartDsh()
    await world.companion.start()
    await world.web.conversation(chat.id).say('It runs now.')
    expect(wordsIn(world.lastRequest())).toContain('READING-')
    expect(wordsIn(world.lastRequest())).not.toContain('could not be read')
  })

  test('a profile opts out live, and stays out while the service is stopped', async () => {
    const { part } = await newPicture()
    const served = ['dsh', 'profiles', world.profile, 'served']
    await world.set(served, false)
    await expect.poll(features).toEqual(['browser'])
    await world.companion.stop()
    await world.restartDsh()
    const chat = await world.chat()
    await expect(chat.prompt('Look.', part)).rejects.toThrow('does not support image input')
    await chat.say('Hello.')
    expect(toolsIn(world.lastRequest()).map(({ name }) => name)).not.toContain('describe_image')

    await world.companion.start()
    await world.set(served, true)
    expect(await chat.say('Look.', part)).toEqual(COMPLETED)
  })

  test('a headless run has the tools from its first request, and exits', async () => {
    const { bytes } = await newPicture()
    writeFileSync(path.join(world.companion.work, 'shot.png'), bytes)
    world.model.reset()
    world.model.script({ calls: [{ name: 'read_image', args: { file_path: 'shot.png' } }] }, { text: 'Seen.' })
    expect(await world.dsh.headless('Read shot.png')).toMatchObject({ exitCode: 0, stdout: 'Seen.' })
    expect(toolsIn(world.model.requests[0]).map(({ name }) => name)).toContain('describe_image')
    expect(wordsIn(world.lastRequest())).toContain('READING-')
  })

  test('installed as a bundle too, it loads once, and the bundle goes on after disconnect', async () => {
    // What `dsh plugin add` leaves behind.
    const bundle = path.join(world.profile, 'node_modules', 'dsh-companion-plugin')
    const manifestFile = path.join(world.profile, 'package.json')
    const manifestText = readFileSync(manifestFile, 'utf8')
    const manifest = JSON.parse(manifestText)
    manifest.dsh.profile.bundles.push('dsh-companion-plugin')
    cpSync(builtFile('plugin'), bundle, { recursive: true })
    writeFileSync(manifestFile, JSON.stringify(manifest))
    await world.restartDsh()
    await world.inStep()

    const usable = async () => {
      const calls = world.provider.calls.length
      expect(await (await world.chat()).say('Look.', (await newPicture()).part)).toEqual(COMPLETED)
      expect(world.provider.calls).toHaveLength(calls + 1)
      expect(await world.companion.client.call('plugin.list', {})).toMatchObject([{ skippedTools: [] }])
    }
    await usable()
    await world.companion.ok(['disconnect'])
    await world.restartDsh()
    await world.inStep()
    await usable()

    await world.web.stop()
    writeFileSync(manifestFile, manifestText)
    rmSync(bundle, { recursive: true })
    await world.companion.ok(['connect'])
    await world.restartDsh()
  })

  test('after disconnect, conversations of every mode go on in the running dsh', async () => {
    for (const mode of ['route', 'tool', 'off', 'describe']) {
      await world.set('dsh.mode', mode)
      const chat = await world.chat()
      expect(await chat.say('Look.', (await newPicture()).part)).toEqual(COMPLETED)
      byMode.set(mode, chat.id)
    }
    const large = await world.chat(SEEING)
    await large.say('Look.', (await newPicture({ width: 2400, height: 1200 })).part)
    byMode.set('a large image', large.id)

    const { promise: after, resolve: letItAnswer } = Promise.withResolvers()
    const [interrupted, { part }] = [await world.chat(), await newPicture()]
    const calls = world.provider.calls.length
    world.provider.next({ after, text: 'Read while the plugin was unloaded.' })
    const end = await interrupted.turn(async () => {
      await interrupted.prompt('Look.', part)
      await expect.poll(() => world.provider.calls).toHaveLength(calls + 1)
      await world.companion.ok(['disconnect'])
      await expect.poll(world.reported).toBeUndefined()
      letItAnswer(null)
    })
    expect(end).toEqual(COMPLETED)
    byMode.set('a reading under way', interrupted.id)

    for (const id of byMode.values()) expect(await world.web.conversation(id).say('Go on.')).toEqual(COMPLETED)
    await expect((await world.chat()).prompt((await newPicture()).part)).rejects.toThrow('does not support image')
  })

  test("with the plugin's folder deleted by hand, dsh boots and they reopen and continue", async () => {
    await world.companion.ok(['connect'])
    await world.companion.stop()
    await world.web.stop()
    rmSync(installed(), { recursive: true })
    await world.restartDsh()
    for (const [mode, id] of byMode) {
      expect(await world.web.conversation(id).say('And on.'), mode).toEqual(COMPLETED)
      expect(pixelsIn(world.lastRequest()), mode).toEqual([])
      expect(wordsIn(world.lastRequest()), mode).toContain(mode === 'describe' ? 'READING-' : '[Image ')
    }
  })
})
