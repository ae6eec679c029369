import { hash } from 'node:crypto'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { createCompanion } from '../support/companion.ts'
import { drawing, pixelsOf } from '../support/drawing.ts'
import { textPicture } from '../support/pictures.ts'
import { startProviderServer } from '../support/provider-server.ts'

const companion = createCompanion()
const { client } = companion
beforeAll(() => companion.start())
afterAll(() => companion.close())

const put = async (image, name = 'given.png') => (await client.putImage(await image.png().toBuffer(), name)).id
function save(name, data) {
  writeFileSync(path.join(companion.work, name), data)
  return name
}
const flag = () =>
  drawing(200, 100, [
    [0, 0, 50, 100, '#1e1e1e'],
    [50, 0, 20, 100, '#fafafa'],
  ])

describe('crop and colours', () => {
  it('gives exact colours, even near ones', async () => {
    const name = save('flag.png', await flag().png().toBuffer())
    expect(await companion.json(['colors', name, '--at', '3,3', '--at', '55,99'])).toEqual({
      dominant: [
        { hex: '#ffffff', share: 0.65 },
        { hex: '#1e1e1e', share: 0.25 },
        { hex: '#fafafa', share: 0.1 },
      ],
      points: [
        { x: 3, y: 3, hex: '#1e1e1e' },
        { x: 55, y: 99, hex: '#fafafa' },
      ],
    })
  })

  it('tells transparency from black', async () => {
    const image = await put(drawing(40, 10, [[0, 0, 10, 10, '#000']], 'none'))
    expect((await client.call('pixels.colors', { image })).dominant).toEqual([
      { hex: '#00000000', share: 0.75 },
      { hex: '#000000', share: 0.25 },
    ])
  })

  it("makes an image in the app's folder that the other tools take by id", async () => {
    const name = save('flag.png', await flag().png().toBuffer())
    const before = readdirSync(companion.work)
    const cropped = await companion.json(['crop', name, '--region', '60,90,500,500', '--zoom', '3'])
    expect(cropped).toMatchObject({
      region: { x: 60, y: 90, width: 140, height: 10 },
      image: { width: 420, height: 30 },
    })
    expect(cropped.path.startsWith(companion.home)).toBe(true)
    expect(readdirSync(companion.work)).toEqual(before)
    expect((await companion.ok(['colors', cropped.image.id.slice(0, 12), '--at', '5,5'])).stdout).toBe(
      '#fafafa  at 5,5',
    )
  })

  it('names the size of the image when a place is outside it, and refuses a huge zoom', async () => {
    const image = await put(drawing(1000, 1000))
    await expect(client.call('pixels.colors', { image, points: [{ x: 1000, y: 0 }] })).rejects.toThrow('is 1000x1000')
    await expect(client.call('pixels.crop', { image, zoom: 16 })).rejects.toMatchObject({ code: 'image_too_large' })
  })
})

describe('compare', () => {
  const compare = async (a, b) => client.call('pixels.compare', { before: await put(a), after: await put(b) })

  it('gives the share, exact regions and a heat map', async () => {
    const before = save('a.png', await drawing(400, 200).png().toBuffer())
    const changes = [
      [399, 10, 1, 1, '#fffffe'],
      [0, 20, 100, 30, '#000'],
    ]
    const after = save('b.png', await drawing(400, 200, changes).ensureAlpha().png().toBuffer())
    expect(await companion.json(['compare', before, after, '--output', 'heat.png'])).toMatchObject({
      changedShare: 3001 / 80_000,
      regions: [
        { x: 0, y: 20, width: 100, height: 30 },
        { x: 399, y: 10, width: 1, height: 1 },
      ],
    })
    const heat = await pixelsOf(readFileSync(path.join(companion.work, 'heat.png')))
    expect([heat.at(50, 30), heat.at(200, 100)]).toEqual([
      [255, 0, 0],
      [255, 255, 255],
    ])
    expect((await companion.ok(['compare', before, before])).stdout).toBe('No pixel changed.')
  })

  it("ignores a JPEG's noise", async () => {
    const after = (await client.putImage(await flag().jpeg({ quality: 85 }).toBuffer(), 'flag.jpg')).id
    expect(await client.call('pixels.compare', { before: await put(flag()), after })).toMatchObject({
      changedPixels: 0,
    })
  })

  it('counts what only one image covers, and scales a picture of the same shape', async () => {
    expect((await compare(drawing(100, 100), drawing(100, 130))).regions).toEqual([
      { x: 0, y: 100, width: 100, height: 30, changedPixels: 3000 },
    ])
    expect(await compare(drawing(100, 50), drawing(200, 100))).toMatchObject({ width: 100, changedPixels: 0 })
  })
})

describe('review before sending', () => {
  const post = (route, body) => client.send({ method: 'POST', path: `/v1/images/${route}`, body })

  it('shows a file and stores only its blacked-out copy', async () => {
    const original = await drawing(90, 60, [[10, 10, 20, 20, '#f00']])
      .withMetadata({ orientation: 6 })
      .tiff()
      .toBuffer()
    const preview = await post('preview', original)
    expect(preview.headers).toMatchObject({ 'x-image-width': '60', 'x-image-height': '90' })
    expect((await pixelsOf(Buffer.concat(await preview.toArray()))).at(40, 20)[1]).toBeLessThan(30)

    const boxes = JSON.stringify([{ x: 20, y: 0, width: 99, height: 40 }])
    const reply = await post(`black-out?${new URLSearchParams({ boxes }).toString()}`, original)
    const { result } = JSON.parse(Buffer.concat(await reply.toArray()).toString())
    const stored = await pixelsOf((await client.getImage(result.id, 'original')).data)
    expect([stored.at(40, 20), stored.at(59, 39), stored.at(5, 80)]).toEqual([
      [0, 0, 0],
      [0, 0, 0],
      [255, 255, 255],
    ])
    await expect(client.getImage(hash('sha256', original), 'original')).rejects.toMatchObject({ code: 'image_unknown' })
  })
})

describe('locate', () => {
  let provider
  beforeAll(async () => void (provider = await startProviderServer()))
  afterAll(() => provider.close())

  it('says that it needs a provider for a thing', async () => {
    const request = { image: await put(flag()), target: 'a cat' }
    expect(await client.call('pixels.locate', request)).toMatchObject({
      matches: [],
      notes: [expect.stringContaining('no provider')],
    })
    await expect(client.call('pixels.locate', { ...request, kind: 'object' })).rejects.toMatchObject({
      code: 'no_provider',
    })
  })

  it('finds text without asking the provider', async () => {
    await provider.addTo(companion, { models: ['qwen3-vl-plus'] })
    const name = save('form.png', await textPicture(['Account settings', 'Delete project']))
    const { matches, by } = await companion.json(['locate', name, 'delete project'])
    expect({ by: by.provider, calls: provider.calls.length, count: matches.length }).toEqual({
      by: 'ocr',
      calls: 0,
      count: 1,
    })
    expect(Math.abs(matches[0].box.x - 20)).toBeLessThan(12)
    expect(Math.abs(matches[0].box.y + matches[0].box.height / 2 - 78)).toBeLessThan(6)
  })

  it('undoes scaling and tiling for a thing', async () => {
    provider.always(async ({ images }) => {
      const { bytes, width, height } = await pixelsOf(images[0])
      const red = []
      for (let at = 0; at < width * height; at++) if (bytes[at * 3 + 1] < 128) red.push(at)
      const corner = (at) => [((at % width) / width) * 1000, (Math.floor(at / width) / height) * 1000].map(Math.round)
      return { text: JSON.stringify(red.length > 0 ? [{ bbox_2d: [...corner(red[0]), ...corner(red.at(-1))] }] : []) }
    })
    const box = { x: 700, y: 6100, width: 200, height: 120 }
    const image = await put(drawing(1200, 7000, [[...Object.values(box), '#f00']]))
    const { matches, notes } = await client.call('pixels.locate', { image, target: 'the red button', kind: 'object' })
    expect(provider.calls.length).toBeGreaterThan(1)
    expect({ count: matches.length, notes }).toEqual({ count: 1, notes: [] })
    for (const [side, value] of Object.entries(box)) expect(Math.abs(matches[0].box[side] - value)).toBeLessThan(6)
  })

  it('does not take numbers in the picture for a box when the provider fails', async () => {
    provider.always({ status: 400 })
    const { id } = await client.putImage(await textPicture(['size = [100, 200, 300, 400]']), 'code.png')
    await expect(client.call('pixels.locate', { image: id, target: 'a cat' })).rejects.toMatchObject({
      code: 'provider_failed',
    })
  })
})
