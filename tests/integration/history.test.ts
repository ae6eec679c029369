import { randomBytes } from 'node:crypto'
import sharp from 'sharp'
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { createCompanion, filesHolding } from '../support/companion.ts'
import { textPicture } from '../support/pictures.ts'
import { startProviderServer } from '../support/provider-server.ts'

const app = createCompanion()
const call = (name, input = {}) => app.client.call(name, input)
let server

beforeAll(async () => {
  server = await startProviderServer()
  await server.addTo(app)
})
beforeEach(async () => {
  server.reset()
  await call('settings.set', { key: 'history' })
  await call('history.clear')
})
afterAll(async () => {
  await app.close()
  await server.close()
})

async function readAs(text, bytes, name = 'picture.png') {
  const { id } = await app.client.putImage(bytes ?? (await textPicture([text])), name)
  server.next({ text })
  await call('vision.describe', { images: [id] })
  return id
}

const found = async (query) => (await call('history.list', { query })).entries.map(({ text }) => text)

test('an entry says who asked and what went to whom', async () => {
  await app.ok(['describe', '-'], { input: await textPicture(['Hello']) })
  const [entry] = await app.json(['history', 'list'])
  expect(entry).toMatchObject({ caller: 'cli', kind: 'describe', by: { provider: 'stand-in' } })
  expect(entry.attempts).toMatchObject([
    { origin: server.origin, status: 'ok', pixelsSent: 640 * 80, inputTokens: 120, outputTokens: 30 },
  ])
  expect(entry.attempts[0].bytesSent).toBeGreaterThanOrEqual(server.calls[0].images[0].length)
  expect(await call('history.usage')).toMatchObject([{ provider: 'stand-in', calls: 1, failures: 0, tokens: 150 }])
})

test('search finds short Chinese words, names and wildcards as they are, and pages', async () => {
  await readAs('数据库连接失败', undefined, '报错截图.png')
  await readAs('Disk is 100% full')
  await readAs('Disk is 1000 GB')
  expect(await found('连接')).toEqual(['数据库连接失败'])
  expect(await found('截图')).toEqual(['数据库连接失败'])
  expect(await found('disk 100%')).toEqual(['Disk is 100% full'])
  expect(await found("' OR 1=1 --")).toEqual([])
  const first = await call('history.list', { limit: 2 })
  expect(await call('history.list', { limit: 2, before: first.next })).toEqual({
    entries: [expect.objectContaining({ text: '数据库连接失败' })],
  })
})

test('deleting an entry removes the original, its thumbnail, crops and every reading, and nothing else', async () => {
  await readAs('An unrelated picture')
  const original = await textPicture(['Salary 12345'])
  const id = await readAs('The salary is confidential', original)
  const [entry] = (await call('history.list')).entries
  const thumbnail = (await app.client.getImage(id, 'thumbnail')).data
  await call('vision.readInConversation', { image: id, conversation: 'a', turn: '1' })
  const crop = await call('pixels.crop', { image: id, region: { x: 0, y: 0, width: 300, height: 70 } })
  const cropped = (await app.client.getImage(crop.image.id, 'original')).data
  server.next({ text: 'The crop is confidential' })
  await call('vision.describe', { images: [crop.image.id] })

  const traces = () =>
    [original, thumbnail.subarray(-200), cropped, 'confidential'].map(
      (bytes) => filesHolding(app.home, bytes).length > 0,
    )
  expect(traces()).toEqual([true, true, true, true])
  await app.ok(['history', 'delete', String(entry.id)])
  expect(traces()).toEqual([false, false, false, false])
  expect(await found('')).toEqual(['An unrelated picture'])
})

test('with history off nothing is written, and follow-up questions still work', async () => {
  await call('settings.set', { key: 'history.enabled', value: false })
  const original = await textPicture(['Off the record'])
  const id = await readAs('Nothing to keep', original)
  await app.client.getImage(id, 'thumbnail')
  expect((await call('vision.readInConversation', { image: id, conversation: 'a', turn: '1' })).text).toBe(
    'Nothing to keep',
  )
  await call('vision.describe', { images: [id.slice(0, 12)], prompt: 'And then?' })
  expect(server.calls).toHaveLength(2)
  expect([...filesHolding(app.home, original), ...filesHolding(app.home, 'Nothing to keep')]).toEqual([])
  expect(await found('')).toEqual([])
})

test('past the size cap the oldest original goes; its thumbnail and reading stay, and it can be sent again', async () => {
  await call('settings.set', { key: 'history.maxImageMegabytes', value: 1 })
  const noise = () =>
    sharp(randomBytes(450 * 450 * 3), { raw: { width: 450, height: 450, channels: 3 } })
      .png()
      .toBuffer()
  const bytes = await noise()
  const oldest = await readAs('The first', bytes)
  await readAs('The second', await noise())
  expect(filesHolding(app.home, bytes)).toEqual([])
  expect((await app.client.getImage(oldest, 'thumbnail')).data.length).toBeGreaterThan(0)
  expect((await call('vision.describe', { images: [oldest] })).text).toBe('The first')
  const ask = () => call('vision.describe', { images: [oldest], prompt: 'More?' })
  await expect(ask()).rejects.toMatchObject({ code: 'image_unknown' })
  await app.client.putImage(bytes, 'again.png')
  expect((await ask()).cached).toBe(false)
})

test('the cap on entries drops the oldest', async () => {
  for (const text of ['One', 'Two', 'Three']) await readAs(text)
  await call('settings.set', { key: 'history.maxEntries', value: 2 })
  expect(await found('')).toEqual(['Three', 'Two'])
})
