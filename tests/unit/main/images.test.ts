import { rmSync, truncateSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, expect, test } from 'vitest'
import { readClipboard, readFiles } from '../../../src/main/images.ts'
import { scratchFolder } from '../../support/companion.ts'

const folder = scratchFolder()
const photo = path.join(folder, '照片 1.png')
writeFileSync(photo, 'photo')
afterAll(() => rmSync(folder, { recursive: true }))

const holding = (content) => ({
  read: async () => [{ types: Object.keys(content), getType: async (type) => new Blob([content[type]]) }],
})
const contentOf = ({ files }) => files.map(({ name, bytes }) => [name, Buffer.from(bytes).toString()])

test("a copied file wins over the file manager's icon of it", async () => {
  const clipboard = holding({ 'image/png': 'icon', 'text/uri-list': `# copied\r\n${pathToFileURL(photo).href}\r\n` })
  expect(contentOf(await readClipboard(clipboard))).toEqual([['照片 1.png', 'photo']])
})

test('a picture copied from a web page is taken from the clipboard, not from its address', async () => {
  const clipboard = holding({ 'text/uri-list': 'https://site.example/a.png', 'image/png': 'pixels' })
  expect(contentOf(await readClipboard(clipboard))).toEqual([['clipboard.png', 'pixels']])
})

test('text is no image', async () => {
  expect(await readClipboard(holding({ 'text/plain': 'words' }))).toEqual({ files: [], problems: [] })
})

test('a folder and an oversized file are named, and the others go on', async () => {
  const huge = path.join(folder, 'huge.png')
  writeFileSync(huge, '')
  truncateSync(huge, 100_000_001)
  const handed = await readFiles([folder, huge, photo])
  expect(contentOf(handed)).toEqual([['照片 1.png', 'photo']])
  expect(handed.problems).toEqual([expect.stringContaining('is not a file'), expect.stringMatching(/huge.png.*100 MB/)])
})
