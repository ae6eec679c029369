// Usage: node scripts/ocr/make-training-set.ts FONT_FOLDER OUTPUT [SHEETS] [SEED]
// Writes one long ribbon of lines, column by column: the pixels, then the class, the nearness of a
// character's centre, and whether the font has a fixed pitch.
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { icons } from 'lucide-react'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import sharp from 'sharp'
import { launchRenderer } from '../../bench/ocr/chromium.ts'
import { Choices } from '../../bench/ocr/choices.ts'
import { CLASSES, FOREIGN, GLYPH_HEIGHT, toGlyphStrip } from '../../src/service/ocr/glyph-format.ts'
import type { Raster } from '../../src/service/ocr/raster.ts'
import { cutLine } from '../../src/service/ocr/strip.ts'
import { createTextSource } from './training-text.ts'

interface Placed {
  edges: number[]
  top: number
  end: number
  baseline: number
  fixedPitch: boolean
}

const LINES_PER_SHEET = 40
const SIZES = [11, 11, 12, 12, 12, 13, 13, 13, 14, 14, 14, 15, 16, 16, 18, 20, 24, 26, 28]
const CHINESE_FONTS = [
  'Noto Sans CJK SC',
  'Noto Sans CJK SC',
  'Noto Sans CJK SC',
  'Noto Serif CJK SC',
  'Noto Sans CJK TC',
  'WenQuanYi Zen Hei',
  'AR PL UMing CN',
]
const DECORATIONS = ['highlight', 'highlight', 'guide', 'caret', 'underline', 'squiggle', 'crowded', 'crowded']

const [fontFolder = '', output = '', sheets = '2000', seed = '1'] = process.argv.slice(2)
const random = new Choices(Number(seed))
const nextText = createTextSource(random)
const fontFiles = readdirSync(fontFolder).sort()
/** Ligatures change what an operator looks like, so fonts that have them come up more often. */
const timesDrawn = (file: string): number =>
  /bold|italic|oblique|light|700/i.test(file)
    ? 1
    : /firacode|jetbrains|cascadia/i.test(file)
      ? 14
      : /dejavu|liberation|inter/i.test(file)
        ? 9
        : 5
const faces = fontFiles.flatMap((file, index) => Array<string>(timesDrawn(file)).fill(`face${index}`))
const iconPaths = Object.values(icons)
  .map((icon) => [...renderToStaticMarkup(createElement(icon)).matchAll(/ d="([^"]+)"/g)].map((match) => match[1]!))
  .filter((paths) => paths.length > 1)
const CHEVRONS = ['m9 18 6-6-6-6', 'm6 9 6 6 6-6', 'm6 15 6-6 6 6']

function planIcon(size: number, paper: number): object {
  const side = random.between(9, 22)
  const rectangle = random.pick([
    [12 - side / 2, 12 - side / 2, side, side],
    [1, 1, 22, 22],
    [4, 0, 13, 24],
    [0, 5, 24, 14],
  ])
  const shape = random.chance(0.45) && {
    rectangle,
    radius: random.pick([0, 3, 12]),
    filled: random.chance(0.7),
    paper: `rgb(${paper} ${paper} ${paper})`,
  }
  const paths =
    shape && random.chance(0.6) ? [] : random.chance(0.1) ? [random.pick(CHEVRONS.slice(1))] : random.pick(iconPaths)
  return { shape, paths, size: size * random.between(0.95, 1.35), weight: random.between(1.4, 2.6) }
}

function planLine(nominalSize: number, index: number): { text: string; size: number } & Record<string, unknown> {
  const size = nominalSize + (random.chance(0.4) ? random.between(-0.5, 0.5) : 0)
  const paper = random.chance(0.5) ? random.int(0, 70) : random.int(200, 255)
  const shade = (low: number, high: number): number =>
    Math.round(paper + ((paper < 128 ? 255 : 0) - paper) * random.between(low, high))
  const chinese = `"${random.pick(CHINESE_FONTS)}"`
  const family = random.chance(0.08)
    ? random.pick([chinese, '"Noto Sans Mono CJK SC"'])
    : `${random.pick(faces)}, ${chinese}`
  const coloured = random.chance(0.4)
  return {
    text: nextText(),
    neighbour: nextText(),
    size,
    font: `${random.chance(0.03) ? 'italic' : ''} ${random.chance(0.06) ? 'bold' : ''} ${size}px ${family}`,
    x: random.between(8, 12),
    baseline: Math.round((index * 2.4 + 1.6) * nominalSize),
    unhinted: random.chance(0.5),
    spacing: random.chance(0.15) ? size * random.between(-0.03, 0.07) : 0,
    embolden: random.chance(0.15) ? size * random.between(0.005, 0.03) : 0,
    paper,
    coloured,
    shades: coloured ? random.times(5, 5, () => shade(0.35, 1)) : Array<number>(2).fill(shade(0.4, 1)),
    tint: shade(0.05, 0.25),
    decoration: random.chance(0.2) && random.pick(DECORATIONS),
    span: [random.between(-0.3, 0.5), random.between(0.5, 1.3)].map((share) => Math.max(0, Math.min(1, share))),
    reach: random.between(0.9, 1.15),
    icon: planIcon(size, paper),
  }
}

/** What happens to screenshots on their way: other smoothing, scaling and JPEG. */
async function wear({ data, width, height }: Raster, size: number): Promise<Raster> {
  const scale = random.chance(0.3) ? random.between(Math.max(0.5, 10.5 / size), 1.4) : 1
  const stretch = random.chance(0.3) ? random.between(0.88, 1.12) : 1
  let image = sharp(data, { raw: { width, height, channels: 1 } })
  image.resize(Math.round(width * scale * stretch), Math.round(height * scale), { fit: 'fill' })
  if (random.chance(0.08))
    image.convolve({ width: 3, height: 3, kernel: [0, 0, 0, 1, random.between(3, 8), 1, 0, 0, 0] })
  else if (size > 15 && random.chance(0.25)) image.blur({ sigma: random.between(0.5, size / 20), minAmplitude: 0.05 })
  if (random.chance(0.25)) image = sharp(await image.jpeg({ quality: random.int(55, 90) }).toBuffer())
  const worn = await image.toColourspace('b-w').raw().toBuffer({ resolveWithObject: true })
  return { data: worn.data, width: worn.info.width, height: worn.info.height }
}

function toColumns(
  picture: Raster,
  text: string,
  size: number,
  { edges, top, end, baseline, fixedPitch }: Placed,
): Uint8Array {
  const [x, y] = [Math.floor(edges[0]! - 1), Math.floor(top - random.between(0, 1))]
  const box = {
    x,
    y,
    width: Math.ceil(edges.at(-1)! + 1) - x,
    height: Math.max(2, Math.ceil(end + random.between(0, 0.7)) - y),
  }
  const ascent = size * random.between(0.7, 0.92)
  const line = cutLine(picture, box, ascent)
  // The reader also measures a short line by its neighbours.
  const borrowed = random.chance(text.length < 6 ? 0.6 : 0.1) && { baseline: baseline - line.box.y, ascent }
  const { data, width, left, step } = toGlyphStrip({ ...line, ...borrowed })
  const record = GLYPH_HEIGHT + 3
  const columns = new Uint8Array(width * record)
  for (let column = 0; column < width; column++) {
    for (let row = 0; row < GLYPH_HEIGHT; row++) columns[column * record + row] = data[row * width + column]! * 255
    const at = left + (column + 0.5) * step
    const index = edges.findLastIndex((edge) => edge <= at)
    const char = text[index] ?? ' '
    const offCentre = (at - (edges[index]! + edges[index + 1]!) / 2) / step
    const nearness =
      char === ' '
        ? 0
        : Math.exp(-(offCentre ** 2) / (2 * Math.min(1.5, (edges[index + 1]! - edges[index]!) / step / 5) ** 2))
    columns.set(
      [CLASSES.indexOf(CLASSES.includes(char) ? char : FOREIGN), nearness * 255, Number(fixedPitch)],
      column * record + GLYPH_HEIGHT,
    )
  }
  return columns
}

const browser = await launchRenderer()
const page = await browser.newPage()
await page.addScriptTag({ path: path.join(import.meta.dirname, 'draw-sheet.js') })
for (const [index, file] of fontFiles.entries()) {
  const bytes = `Uint8Array.fromBase64("${readFileSync(path.join(fontFolder, file), 'base64')}")`
  await page.evaluate(`void document.fonts.add(new FontFace("face${index}", ${bytes}))`)
}
writeFileSync(output, '')
for (let sheet = 0; sheet < Number(sheets); sheet++) {
  const size = random.pick(SIZES)
  const lines = Array.from({ length: LINES_PER_SHEET }, (_, index) => planLine(size, index))
  const [width, height] = [size * 38, Math.ceil(size * 2.4 * (LINES_PER_SHEET + 1))]
  const drawn = await page.evaluate<string>(
    `drawSheet(${JSON.stringify({ width, height, lines, opaque: random.chance(0.5) })})`,
  )
  const { placed, pixels } = JSON.parse(drawn) as { placed: Placed[]; pixels: string }
  const picture = await wear({ data: Buffer.from(pixels, 'base64'), width, height }, size)
  const [scaleX, scaleY] = [picture.width / width, picture.height / height]
  const ribbons = placed.flatMap(({ edges, top, end, baseline, fixedPitch }, index) => {
    if (edges.at(-1)! > width - 4) return []
    const scaled = {
      edges: edges.map((edge) => edge * scaleX),
      top: top * scaleY,
      end: end * scaleY,
      baseline: baseline * scaleY,
      fixedPitch,
    }
    return [toColumns(picture, lines[index]!.text, size * scaleY, scaled)]
  })
  appendFileSync(output, Buffer.concat(ribbons))
}
await browser.close()
