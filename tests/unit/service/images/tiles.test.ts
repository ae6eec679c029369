import { readFileSync } from 'node:fs'
import path from 'node:path'
import { describe, expect, it } from 'vitest'
import { jobs } from '../../../../src/service/images/jobs.ts'
import { drawing, usualLimits, wordPage, wordsIn } from '../../../support/drawing.ts'
import { hasSharedData, sharedData } from '../../../support/pictures.ts'

async function prepare(file, maxTiles = 12, limits = usualLimits) {
  const prepared = await jobs.prepare({ file, limits, maxTiles })
  expect(prepared.pieces.length).toBeLessThanOrEqual(maxTiles)
  for (const { width, height, data } of prepared.pieces) {
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(limits.minSide)
    expect(Math.max(width, height)).toBeLessThanOrEqual(limits.maxSide)
    expect(width * height).toBeLessThanOrEqual(limits.maxPixels)
    expect(data.length).toBeLessThanOrEqual(limits.maxBytes)
  }
  return prepared
}

/** The tile of each word; fails if a word is lost, doubled or cut. */
async function tileOfEachWord({ words }, { pieces }) {
  const held = await Promise.all(pieces.map(({ data }) => wordsIn(data)))
  const found = words.map((_, word) => held.map((counts) => counts.get(word) ?? 0))
  expect(words.filter(({ pixels }, word) => found[word].filter(Boolean).join() !== String(pixels))).toEqual([])
  return found.map((counts) => counts.findIndex(Boolean))
}

function splitLines({ words }, tiles) {
  return words.filter(({ line }, word) => words[word - 1]?.line === line && tiles[word - 1] !== tiles[word])
}

describe('tiles', () => {
  it('cuts a long page between lines, in order', async () => {
    const page = await wordPage(900, 7000, [{ left: 20, right: 880, top: 9, pitch: 15 }])
    const prepared = await prepare(page.file)
    const tiles = await tileOfEachWord(page, prepared)
    expect(prepared).toMatchObject({ layout: 'tiles', pieces: { length: 4 }, notes: [] })
    expect(splitLines(page, tiles)).toEqual([])
    expect(tiles).toEqual(tiles.toSorted((a, b) => a - b))
  })

  it('winds between panes whose lines are out of step, so that no row is blank', async () => {
    const panes = [
      { left: 10, right: 300, top: 4, pitch: 16 },
      { left: 340, right: 880, top: 12, pitch: 16 },
    ]
    const page = await wordPage(900, 4500, panes)
    expect(splitLines(page, await tileOfEachWord(page, await prepare(page.file)))).toEqual([])
  })

  it('cuts a wide screen between its panes', async () => {
    const panes = [0, 1700, 3400].map((left) => ({ left: left + 30, right: left + 1660, top: 9, pitch: 20 }))
    const page = await wordPage(5100, 700, panes)
    const prepared = await prepare(page.file)
    expect(prepared.pieces).toHaveLength(3)
    expect(splitLines(page, await tileOfEachWord(page, prepared))).toEqual([])
  })

  it('cuts lines that span a 4K screen between words, and says so', async () => {
    const page = await wordPage(3840, 2160, [{ left: 10, right: 3830, top: 9, pitch: 22 }])
    const prepared = await prepare(page.file)
    await tileOfEachWord(page, prepared)
    expect(prepared.notes.join()).toContain('may go on in the part to its right')
  })

  it('leaves what is past the cap to OCR, from where the last tile ends', async () => {
    const page = await wordPage(600, 9000, [{ left: 20, right: 580, top: 9, pitch: 20 }])
    const { pieces, rest } = await prepare(page.file, 2)
    const y = pieces[1].region.y + pieces[1].region.height
    expect(rest).toEqual({ x: 0, y, width: 600, height: 9000 - y })
  })

  it('shrinks a screen that the cap cannot cover, and warns of its small text', async () => {
    const page = await wordPage(3000, 2000, [{ left: 10, right: 2990, top: 9, pitch: 22 }])
    const prepared = await prepare(page.file, 1)
    expect(prepared).toMatchObject({ layout: 'whole', notes: [expect.stringContaining('small text')] })
  })

  it('sends large text in one picture', async () => {
    const page = await wordPage(3000, 2000, [{ left: 10, right: 2990, top: 9, pitch: 44 }], 24)
    expect(await prepare(page.file)).toMatchObject({ layout: 'whole', pieces: [{ width: 2048 }], notes: [] })
  })

  it('keeps any shape within any limits', async () => {
    const tight = { minSide: 56, maxSide: 700, maxPixels: 300_000, maxBytes: 20_000 }
    const shapes = [
      [1, 1],
      [3000, 2],
      [2, 3000],
      [701, 700],
      [2049, 40],
      [1500, 1500],
    ]
    for (const [width, height] of shapes) {
      const file = { name: 'shape.png', data: await drawing(width, height).png().toBuffer() }
      for (const maxTiles of [1, 3]) expect((await prepare(file, maxTiles, tight)).pieces).not.toEqual([])
    }
    const { file } = await wordPage(1500, 1900, [{ left: 10, right: 1490, top: 9, pitch: 22 }])
    for (const maxTiles of [1, 2, 3, 4, 6, 9, 20]) await prepare(file, maxTiles, tight)
  })
})

describe.skipIf(!hasSharedData)('upload budgets (needs the shared data)', () => {
  it.each([
    ['shot4k.png', 1_000_000],
    ['photo12mp.jpg', 290_000],
  ])('sends %s in at most %i bytes of base64', async (name, budget) => {
    const { pieces } = await prepare({ name, data: readFileSync(path.join(sharedData, 'sizes', name)) })
    const bytes = pieces.reduce((sum, { data }) => sum + Buffer.from(data).toString('base64').length, 0)
    expect(bytes).toBeLessThan(budget - 2000)
  })
})
