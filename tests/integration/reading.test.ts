import { writeFileSync } from 'node:fs'
import path from 'node:path'
import sharp from 'sharp'
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { createCompanion } from '../support/companion.ts'
import { textPicture } from '../support/pictures.ts'
import { errors, startProviderServer } from '../support/provider-server.ts'

const app = createCompanion()
let server
let count = 0

beforeAll(async () => {
  server = await startProviderServer({ text: 'A red door.' })
  await server.addTo(app, { coolDownSeconds: 0, retrySeconds: 0.05 })
})
beforeEach(() => server.reset())
afterAll(async () => {
  await app.close()
  await server.close()
})

async function newPicture() {
  const name = `picture-${++count}.png`
  const bytes = await textPicture([`Invoice number ${1000 + count}`])
  writeFileSync(path.join(app.work, name), bytes)
  return { name, bytes, text: `Invoice number ${1000 + count}`, id: (await app.client.putImage(bytes, name)).id }
}

const read = (id, more = {}, options = {}) => app.client.call('vision.describe', { images: [id], ...more }, options)

describe('the cache', () => {
  test('goes by content and question, outlives the service, and yields to --fresh', async () => {
    const { name, bytes } = await newPicture()
    expect((await app.ok(['describe', name])).stdout).toBe('A red door.')
    await app.stop()
    const again = await app.json(['describe', '-'], { input: bytes })
    expect(again).toMatchObject({
      ok: true,
      task_type: 'image_reasoning',
      result: 'A red door.',
      metadata: { cached: true },
    })
    expect(server.calls).toHaveLength(1)

    await app.ok(['describe', name, '--prompt', 'Which colour?'])
    expect(server.calls[1].prompt).toBe('Which colour?')
    server.next({ text: 'A blue door.' })
    expect((await app.ok(['describe', name, '--fresh'])).stdout).toBe('A blue door.')
    expect((await app.ok(['describe', name])).stdout).toBe('A blue door.')
    expect(server.calls).toHaveLength(3)
  })

  test('keeps neither a cut-off reply nor a stand-in', async () => {
    const { id, text } = await newPicture()
    server.always(errors.server)
    const standIn = await read(id)
    expect(standIn).toMatchObject({ source: 'stand-in', text, by: { provider: 'ocr' } })
    expect(standIn.notes.join(' ')).toContain('The server had an error')
    server.always({ text: 'A red do', finish: 'length' })
    expect(await read(id)).toMatchObject({
      source: 'provider',
      complete: false,
      notes: [expect.stringContaining('cut off')],
    })
    server.always({ text: 'A red door.' })
    expect(await read(id)).toMatchObject({ text: 'A red door.', cached: false })
  })
})

test('the general reading is asked for in the user’s language', async () => {
  await app.client.call('settings.set', { key: 'systemLanguage', value: 'zh-CN' })
  await read((await newPicture()).id)
  await app.client.call('settings.set', { key: 'language', value: 'en' })
  await read((await newPicture()).id)
  expect(server.calls.map(({ prompt }) => /\p{Script=Han}/u.test(prompt))).toEqual([true, false])
})

test('a cancel reaches the provider, and the history still shows what was sent', async () => {
  const { id, name } = await newPicture()
  server.next({ hang: true })
  const caller = new AbortController()
  const reading = read(id, {}, caller)
  await expect.poll(() => server.calls).toHaveLength(1)
  caller.abort()
  await expect(reading).rejects.toMatchObject({ code: 'cancelled' })
  await expect.poll(() => server.calls[0].cancelled).toBe(true)
  const attempts = async () => (await app.client.call('history.list', { query: name })).entries[0]?.attempts
  await expect.poll(attempts).toMatchObject([{ status: 'cancelled' }])
})

test('a bad file is named with its cause, and nothing is uploaded', async () => {
  const { bytes } = await newPicture()
  const { pid } = await app.client.call('service.status', {})
  const files = [
    ['empty.png', Buffer.alloc(0), /is empty/],
    ['half.png', bytes.subarray(0, bytes.length / 2), /damaged|truncated|cut short/],
    ['notes.png', Buffer.from('Just some notes.'), /not an? .*image/],
  ]
  for (const [name, content, cause] of files) {
    writeFileSync(path.join(app.work, name), content)
    const { exitCode, stderr, stdout } = await app.cli(['describe', name, '--json'])
    expect(exitCode).toBe(1)
    expect(stderr).toContain(name)
    expect(stderr).toMatch(cause)
    expect(JSON.parse(stdout)).toMatchObject({ ok: false, error: expect.stringContaining(name) })
  }
  expect((await app.cli(['describe', 'absent.png'])).stderr).toContain('absent.png: there is no such file')
  expect((await app.cli(['describe', ...Array(21).fill('half.png')])).stderr).toContain('limit of 20')
  expect(server.requests).toEqual([])
  expect((await app.client.call('service.status', {})).pid).toBe(pid)
})

test('a picture with no text that no provider reads is a failure that lists the attempts', async () => {
  server.always(errors.moderation)
  const blank = await sharp({ create: { width: 200, height: 200, channels: 3, background: '#48a' } })
    .png()
    .toBuffer()
  const { exitCode, stdout } = await app.cli(['describe', '-', '--json'], { input: blank })
  expect(exitCode).toBe(1)
  expect(JSON.parse(stdout).metadata.attempts[0]).toMatchObject({ provider: 'stand-in', status: 'failed' })
})

test('text from a provider cannot drive the terminal, and streamed output equals the answer', async () => {
  server.next({ text: ['\n\nA \u001b]0;title\u0007red', ' door.', '\n'] })
  const { stdout } = await app.ok(['describe', (await newPicture()).name, '--stream'])
  expect(stdout).toBe('A ]0;titlered door.')
})

describe('in a conversation', () => {
  const inTurn = (image, conversation, turn) =>
    app.client.call('vision.readInConversation', { image, conversation, turn })

  test('a real reading never changes', async () => {
    const { id } = await newPicture()
    expect(await inTurn(id, 'a', '1')).toEqual({ text: 'A red door.', final: true })
    server.next({ text: 'Something else.' })
    await read(id, { fresh: true })
    await app.stop()
    await app.start()
    expect((await inTurn(id, 'a', '2')).text).toBe('A red door.')
    expect((await inTurn(id, 'b', '1')).text).toBe('Something else.')
  })

  test('a stand-in stays word for word until a later turn gets the real reading', async () => {
    const { id, text } = await newPicture()
    server.always(errors.server)
    const standIn = await inTurn(id, 'a', '1')
    expect(standIn).toEqual({ text: expect.stringContaining(text), final: false })
    server.always(errors.unknownModel)
    expect(await inTurn(id, 'a', '2')).toEqual(standIn)
    server.always({ text: 'A red door.' })
    expect(await inTurn(id, 'a', '2')).toEqual(standIn)
    expect(await inTurn(id, 'a', '3')).toEqual({ text: 'A red door.', final: true })
  })

  test.each([
    ['always fails is sent ever more rarely', errors.unknownModel, [0, 1, 2, 4, 8]],
    ['was refused for its content is not sent again', errors.moderation, [0]],
  ])('an image that %s, until the providers change', async (_, failure, expected) => {
    const { id } = await newPicture()
    server.always(failure)
    const sentIn = []
    for (let turn = 0; turn < 10; turn++) {
      await inTurn(id, 'a', String(turn))
      if (server.calls.splice(0).length > 0) sentIn.push(turn)
    }
    expect(sentIn).toEqual(expected)
    server.reset()
    await server.addTo(app, { id: 'second' })
    const later = await inTurn(id, 'a', '10')
    await app.client.call('providers.remove', { id: 'second' })
    expect(later).toEqual({ text: 'A red door.', final: true })
  })
})

describe('a long page', () => {
  const lines = Array.from({ length: 220 }, (_, index) => `Line ${index + 1} of the report`)
  const partOf = ({ prompt }) => Number(/part (\d+) of/.exec(prompt)[1])
  let id
  beforeAll(async () => void ({ id } = await app.client.putImage(await textPicture(lines), 'long.png')))

  test('is joined in order, whichever tile answers first', async () => {
    server.always((call) => ({ text: `Tile ${partOf(call)}.`, delayMs: partOf(call) === 1 ? 200 : 0 }))
    let streamed = ''
    const { text } = await read(id, {}, { onEvent: (event) => (streamed += event.text) })
    expect(server.calls.length).toBeGreaterThan(2)
    expect(text.match(/Tile \d+/g)).toEqual(server.calls.map((_, index) => `Tile ${index + 1}`))
    expect(streamed).toBe(text)
  })

  test('marks a failed tile in place, and lets OCR read it and what lies past the cap', async () => {
    await app.client.call('settings.set', { key: 'vision.maxTiles', value: 2 })
    server.always((call) => (partOf(call) === 2 ? errors.moderation : { text: 'First tile.' }))
    const { text, complete, notes } = await read(id, { fresh: true })
    expect(text).toMatch(/First tile\.\n\n\[Part 2 of 2: the provider failed.*\]\nLine \d+[^]*\[The rest of long\.png/)
    const numbers = [...text.matchAll(/Line (\d+)/g)].map((match) => Number(match[1]))
    expect(numbers).toEqual(Array.from({ length: 221 - numbers[0] }, (_, index) => numbers[0] + index))
    expect(complete).toBe(false)
    expect(notes.join(' ')).toMatch(/1 of 2 parts failed.*cap on tiles/)
  })
})
