import { existsSync, readFileSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { once } from 'node:events'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { encode as encodeBmp } from 'bmp-ts'
import sharp from 'sharp'
import { describe, expect, it, onTestFinished } from 'vitest'
import { jobs } from '../../../../src/service/images/jobs.ts'
import { scratchFolder } from '../../../support/companion.ts'
import { colourDistance, drawing, pixelsOf, usualLimits } from '../../../support/drawing.ts'
import { sharedData } from '../../../support/pictures.ts'

const prepare = (data, maxTiles = 12) => jobs.prepare({ file: { name: 'given', data }, limits: usualLimits, maxTiles })
const sent = async (data) => (await prepare(data)).pieces[0].data
const RED = [200, 50, 20]
/** Full magenta and yellow ink, in sRGB. */
const PRINTED_RED = [237, 28, 36]
const marked = () => drawing(120, 80, [[0, 0, 40, 40, '#c83214']])

async function expectClean({ data, mediaType, width, height }) {
  const header = await sharp(data).metadata()
  expect(['image/png', 'image/jpeg']).toContain(mediaType)
  expect(header).toMatchObject({ format: mediaType.slice(6), width, height, depth: 'uchar' })
  expect(['srgb', 'b-w']).toContain(header.space)
  expect(
    [header.exif, header.icc, header.xmp, header.iptc, header.comments, header.orientation].filter(Boolean),
  ).toEqual([])
  expect((await sharp(data).stats()).isOpaque).toBe(true)
}

describe('what a provider gets', () => {
  const secrets = { IFD0: { Copyright: 'secret-owner' }, IFD3: { GPSLatitude: '51/1 30/1 3230/100' } }
  it.each(['png', 'jpeg', 'webp', 'tiff', 'avif'])('has no metadata or trailing data from a %s', async (format) => {
    const file = await marked().withExif(secrets).withXmp('<x>secret-place</x>').toFormat(format).toBuffer()
    const { pieces } = await prepare(Buffer.concat([file, Buffer.from('\0\0\0\x15freesecret-trailer')]))
    await expectClean(pieces[0])
    expect(Buffer.from(pieces[0].data).includes('secret')).toBe(false)
    expect(colourDistance((await pixelsOf(pieces[0].data)).at(20, 20), RED)).toBeLessThan(8)
  })

  it('keeps the very pixels of an sRGB JPEG, progressive too', async () => {
    for (const progressive of [false, true]) {
      const file = await marked().withExif(secrets).withIccProfile('srgb').jpeg({ progressive, quality: 50 }).toBuffer()
      expect((await pixelsOf(await sent(file))).bytes.equals((await pixelsOf(file)).bytes)).toBe(true)
    }
  })

  it.each([
    ['Display P3', () => marked().withIccProfile('p3').png()],
    ['16-bit Display P3', () => marked().toColourspace('rgb16').withIccProfile('p3').png()],
    ['CMYK', () => marked().withIccProfile('cmyk').toColourspace('cmyk').jpeg(), 20],
    ['an interlaced palette', () => marked().png({ palette: true, progressive: true })],
  ])('is sRGB from %s', async (_, make, tolerance = 3) => {
    const { pieces } = await prepare(await make().toBuffer())
    await expectClean(pieces[0])
    expect(colourDistance((await pixelsOf(pieces[0].data)).at(20, 20), RED)).toBeLessThan(tolerance)
  })

  it.each([
    [1, 0, 0],
    [2, 1, 0],
    [3, 1, 1],
    [4, 0, 1],
    [5, 0, 0],
    [6, 1, 0],
    [7, 1, 1],
    [8, 0, 1],
  ])('is upright from orientation %i, and so are its regions', async (orientation, right, bottom) => {
    const data = await marked().withMetadata({ orientation }).jpeg({ quality: 95 }).toBuffer()
    const picture = await pixelsOf(await sent(data))
    expect(picture.width).toBe(orientation > 4 ? 80 : 120)
    const [x, y] = [right ? picture.width - 30 : 10, bottom ? picture.height - 30 : 10]
    expect(colourDistance(picture.at(x + 10, y + 10), RED)).toBeLessThan(8)
    const { file } = await jobs.crop({ file: { name: 'a', data }, region: { x, y, width: 20, height: 20 }, zoom: 2 })
    expect(colourDistance((await pixelsOf(file.data)).at(20, 20), RED)).toBeLessThan(8)
  })

  it.each([[['#000']], [['#fff']], [['#000', '#fff']], [['#808080']]])('shows %s on transparency', async (fills) => {
    const bars = fills.map((fill, index) => [10 + 30 * index, 10, 10, 40, fill])
    const picture = await pixelsOf(await sent(await drawing(80, 60, bars, 'none').png().toBuffer()))
    for (const [x] of bars) expect(colourDistance(picture.at(x + 5, 30), picture.at(75, 30))).toBeGreaterThan(100)
  })

  it('takes a 32-bit BMP with an unused fourth byte as opaque', async () => {
    const data = Buffer.alloc(40 * 40 * 4, Buffer.from([0, 20, 50, 200]))
    const picture = await pixelsOf(await sent(encodeBmp({ data, width: 40, height: 40, bitPP: 32 }).data))
    expect(picture.at(5, 5)).toEqual(RED)
  })

  it('spreads its frames over an animation, and says which', async () => {
    const frames = await Promise.all(
      Array.from({ length: 9 }, (_, index) =>
        drawing(40, 40, [], `rgb(${index * 30},0,0)`)
          .png()
          .toBuffer(),
      ),
    )
    const gif = await sharp(frames, { join: { animated: true } })
      .gif()
      .toBuffer()
    const { layout, pieces, notes } = await prepare(gif)
    const reds = await Promise.all(pieces.map(async ({ data }) => Math.round((await pixelsOf(data)).at(5, 5)[0] / 30)))
    expect({ layout, reds, notes }).toEqual({
      layout: 'frames',
      reds: [0, 2, 4, 6, 8],
      notes: ['5 of 9 frames were read (1, 3, 5, 7, 9).'],
    })
    expect((await prepare(gif, 1)).notes).toEqual(['Only the first of 9 frames was read.'])
  })

  it('draws an SVG without loading a file or a URL that it names', async () => {
    const folder = scratchFolder()
    let requests = 0
    const server = createServer((_, response) => response.end(String(++requests)))
    onTestFinished(() => {
      server.close()
      rmSync(folder, { recursive: true })
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const red = path.join(folder, 'red.png')
    await drawing(50, 50, [], '#f00').png().toFile(red)
    const url = `http://127.0.0.1:${server.address().port}/a`
    const withImage = (href) =>
      Buffer.from(
        `\ufeff<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" width="50" height="50"><style>@import url(${url});</style><rect width="50" height="50" fill="#00f"/><image href="${href}" width="50" height="50"/></svg>`,
      )
    const centre = async (href) => (await pixelsOf(await sent(withImage(href)))).at(300, 300)
    for (const href of [red, pathToFileURL(red).href, path.relative('.', red), url])
      expect(await centre(href)).toEqual([0, 0, 255])
    expect(await centre(`data:image/png;base64,${readFileSync(red, 'base64')}`)).toEqual([255, 0, 0])
    expect(requests).toBe(0)
  })
})

const folder = path.join(sharedData, 'formats')
describe.skipIf(!existsSync(folder))('public test files (needs the shared data)', () => {
  const read = (name) => readFileSync(path.join(folder, name))
  const expected = existsSync(folder) ? JSON.parse(read('expected.json').toString()) : {}
  const thumbnail = async (name) =>
    pixelsOf(
      await sharp(await sent(read(name)))
        .resize(24, 24, { fit: 'fill' })
        .toBuffer(),
    )

  it.each(Object.keys(expected))('reads %s', async (name) => {
    const { format, width, height, frames } = expected[name]
    expect(await jobs.inspect({ name: 'unnamed', data: read(name) })).toEqual({ format, width, height, frames })
    const { pieces, notes } = await prepare(read(name))
    for (const piece of pieces) await expectClean(piece)
    expect(pieces[0].width / pieces[0].height).toBeCloseTo(width / height, 1)
    expect(notes.join().includes(`of ${frames}`)).toBe(format !== 'ico' && pieces.length < frames)
  })

  it.each([
    ...[2, 3, 4, 5, 6, 7, 8].map((turn) => [`Landscape_${turn}.jpg`, 'Landscape_1.jpg']),
    ['pal8rle.bmp', 'rgb24.bmp'],

    ['star.gif', 'star.svg'],
  ])('shows %s as %s', async (name, twin) => {
    const [a, b] = [(await thumbnail(name)).bytes, (await thumbnail(twin)).bytes]
    expect(a.reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0) / a.length).toBeLessThan(6)
  })

  it('gives the colours that a viewer shows', async () => {
    const at = async (name, x, y) => (await pixelsOf(await sent(read(name)))).at(x, y)
    for (const cmyk of ['pil_sample_cmyk.jpg', 'tiff_strip_cmyk_jpeg.tif']) {
      expect(colourDistance(await at(cmyk, 90, 90), [0, 0, 0])).toBeLessThan(40)
      expect(colourDistance(await at(cmyk, 5, 2), PRINTED_RED)).toBeLessThan(30)
    }
    expect(colourDistance(await at('rgb24.bmp', 0, 0), [255, 0, 0])).toBe(0)
    expect(colourDistance(await at('smile.ico', 16, 5), [255, 255, 0])).toBe(0)
  })

  it.each(['arrow.heic', 'pal8rle.bmp', 'smile.ico', 'star.gif', 'multipage.tiff', 'star.svg', 'anim.webp'])(
    'refuses %s cut short',
    async (name) => {
      await expect(prepare(read(name).subarray(0, read(name).length * 0.7))).rejects.toMatchObject({
        code: 'image_damaged',
      })
    },
  )
})
