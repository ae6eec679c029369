// What a hand edit of settings.json may and may not cost.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { createCompanion } from '../support/companion.ts'

const app = createCompanion()
const file = path.join(app.home, 'settings.json')
const settings = () => app.client.call('settings.get', {})
const told = async () => (await app.client.call('service.status', {})).notices.map(({ message }) => message).join()
const historyOff = { history: { enabled: false } }

beforeAll(() => app.start())
beforeEach(async () => {
  writeFileSync(file, JSON.stringify(historyOff))
  await app.client.call('settings.set', { key: 'localOnly', value: false })
})
afterAll(() => app.close())

test.each([
  ['line 3', '{\n  "language": "en",\n}'],
  ['vision.deadlineSeconds', '{"vision": {"deadlineSeconds": "45"}}'],
  ['utf-8', Buffer.from('{"vision": {"prompt": "\xcf\xea\xcf\xb8"}}', 'latin1')],
  ["token 's' in JSON)", '{"key": sk-pasted}'],
  ['newer dsh-companion', '{"version": 99}'],
])('a mistake is named by "%s", and changes nothing', async (cause, content) => {
  writeFileSync(file, content)
  await expect.poll(told).toContain(cause)
  expect(await settings()).toMatchObject(historyOff)
})

test('a misspelt name is pointed out, and the rest applies', async () => {
  writeFileSync(file, '{"localonly": true, "vision": {"maxTiles": 3, "deadline": 5}}')
  await expect.poll(told).toContain('ignored: localonly, vision.deadline.')
  expect((await settings()).vision.maxTiles).toBe(3)
  await expect(app.client.call('settings.set', { key: 'vision', value: { maxTile: 4 } })).rejects.toThrow(
    'no setting "vision.maxTile"',
  )
})

test('"this machine only" is switched on even by a file with a mistake', async () => {
  writeFileSync(file, '{"localOnly": true,}')
  await expect.poll(settings).toMatchObject({ ...historyOff, localOnly: true })
})

test('the last good settings outlast a restart, and the faulty file outlasts the next change', async () => {
  await app.stop()
  writeFileSync(file, '{"language": "en",}')
  expect(await app.ok(['config', 'get', 'history.enabled'])).toMatchObject({
    stdout: 'false',
    stderr: expect.stringContaining('is not applied'),
  })
  await app.client.call('settings.set', { key: 'language', value: 'zh-CN' })
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({ ...historyOff, language: 'zh-CN' })
  const kept = readdirSync(app.home).filter((name) => name.startsWith('settings.json.damaged-'))
  expect(kept.map((name) => readFileSync(path.join(app.home, name), 'utf8'))).toEqual(['{"language": "en",}'])

  await app.stop()
  rmSync(file)
  expect(await app.json(['config', 'get', 'history.enabled'])).toBe(true)
})
