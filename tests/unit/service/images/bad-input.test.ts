import { crc32 } from 'node:zlib'
import { encode as encodeBmp } from 'bmp-ts'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { jobs } from '../../../../src/service/images/jobs.ts'
import { drawing, usualLimits } from '../../../support/drawing.ts'

const prepare = (data) => jobs.prepare({ file: { name: 'shot.png', data }, limits: usualLimits, maxTiles: 4 })
const refusal = (code, text) => ({ code, message: expect.stringMatching(new RegExp(`^shot\\.png .*${text}`)) })
const stripes = Array.from({ length: 40 }, (_, index) => [index * 5, index * 3, 3, 60, `hsl(${index * 9},80%,50%)`])
const sample = (format) => drawing(200, 160, stripes).toFormat(format).toBuffer()
const bmp = () => Buffer.from(encodeBmp({ data: Buffer.alloc(16 * 16 * 4, 90), width: 16, height: 16 }).data)

function ico(picture) {
  const header = Buffer.alloc(22)
  header.writeUInt16LE(1, 2)
  header.writeUInt16LE(1, 4)
  header.writeUInt32LE(picture.length, 14)
  header.writeUInt32LE(header.length, 18)
  return Buffer.concat([header, picture])
}

async function hugePng() {
  const png = await sample('png')
  png.writeUInt32BE(60_000, 16)
  png.writeUInt32BE(60_000, 20)
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29)
  return png
}

async function hugeJpeg() {
  const jpeg = await sample('jpeg')
  const frame = jpeg.indexOf(Buffer.from([0xff, 0xc0]))
  jpeg.writeUInt16BE(60_000, frame + 5)
  jpeg.writeUInt16BE(60_000, frame + 7)
  return jpeg
}

function hugeBmp() {
  const data = bmp()
  data.writeUInt32LE(60_000, 18)
  data.writeInt32LE(-60_000, 22)
  return data
}

describe('bad input', () => {
  it.each([
    ['', 'image_empty', 'is empty'],
    ['just words', 'image_unsupported', 'is not an image'],
    ['%PDF-1.7', 'image_unsupported', 'is a PDF'],
    ['<!DOCTYPE html><body><svg width="9" height="9"></svg>', 'image_unsupported', 'is a web page'],
  ])('names the file and the cause for %j', async (text, code, cause) => {
    await expect(prepare(Buffer.from(text))).rejects.toMatchObject(refusal(code, cause))
  })

  it.each(['png', 'jpeg', 'webp', 'gif', 'tiff', 'avif'])('refuses a truncated %s', async (format) => {
    const whole = await sample(format)
    for (const share of [0.3, 0.6, 0.9]) {
      await expect(prepare(whole.subarray(0, whole.length * share))).rejects.toMatchObject(
        refusal('image_damaged', 'truncated'),
      )
    }
  })

  it.each([
    ['PNG', hugePng],
    ['JPEG', hugeJpeg],
    ['BMP', hugeBmp],
    ['ICO with a PNG', async () => ico(await hugePng())],
    ['ICO with a bitmap', () => ico(hugeBmp().subarray(14))],
    ['SVG', () => Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="60000" height="60000"/>')],
  ])('refuses a small %s that claims huge dimensions, from its header', async (_, make) => {
    await expect(jobs.inspect({ name: 'shot.png', data: await make() })).rejects.toMatchObject(
      refusal('image_too_large', '210 megapixels'),
    )
  })

  it('gives a picture or a coded refusal for any damage', async () => {
    const files = [...(await Promise.all(['png', 'jpeg', 'gif'].map(sample))), bmp(), ico(await sample('png'))]
    const damage = fc.array(fc.tuple(fc.nat(400), fc.nat(255)), { minLength: 1, maxLength: 3 })
    const property = fc.asyncProperty(fc.constantFrom(...files), damage, async (file, changes) => {
      const data = Buffer.from(file)
      for (const [at, value] of changes) data[at] = value
      const outcome = await prepare(data).then(
        ({ layout }) => layout,
        (error) => error.code,
      )
      expect(outcome).toMatch(/^(whole|tiles|frames|image_\w+)$/)
    })
    await fc.assert(property, { seed: 7, numRuns: 150 })
  })
})
