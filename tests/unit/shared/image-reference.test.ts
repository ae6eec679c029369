import sharp from 'sharp'
import { expect, test } from 'vitest'
import { referenceKind } from '../../../src/shared/tools/image-reference.ts'

test.each(['png', 'jpeg', 'gif', 'webp', 'tiff', 'avif'])('a tiny %s in bare base64 is data', async (format) => {
  const file = await sharp({ create: { width: 2, height: 2, channels: 3, background: 'red' } })
    .toFormat(format)
    .toBuffer()
  expect(referenceKind(file.toString('base64'))).toBe('data')
})

test.each([
  ['0123456789ab', 'id'],
  ['HTTPS://example.invalid/a.png', 'url'],
  ['data:image/png;base64,AAAA', 'data'],
  ['screenshots/a/very/long/path/without/any/extension/that/looks/like/base64', 'path'],
  ['AAAA/a/very/long/path/that/starts/like/an/avif/file.png', 'path'],
  ['C:\\Users\\张三\\截图.png', 'path'],
  ['0123456789ab.png', 'path'],
])('%s is a(n) %s', (reference, kind) => {
  expect(referenceKind(reference)).toBe(kind)
})
