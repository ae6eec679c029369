// Reads a line that the detector found, in a photo or at an angle. Here PP-OCR goes first.
import type { Slant } from './detector.ts'
import { centreOf, type Glyph } from './glyphs.ts'
import { confidenceOf, type Piece } from './piece.ts'
import { quantile, sample, type Raster } from './raster.ts'
import { readLine } from './read-line.ts'
import { recognize, STRIP_HEIGHT } from './recognizer.ts'

const LEGIBLE = 0.7
const SURE = 0.85
/** Below this, the line may be upside down. */
const UPRIGHT = 0.95
const HAN = /\p{Script=Han}/u

const certaintyOf = (glyphs: Glyph[]): number => confidenceOf(glyphs) * glyphs.length

export async function readSlant(picture: Raster, slant: Slant): Promise<Piece | undefined> {
  const { centreX, centreY, length, thickness, angle } = slant
  const strip = cutSlant(picture, slant)
  let glyphs = await recognize(strip)
  let direction = angle
  if (confidenceOf(glyphs) < UPRIGHT && length > thickness * 2) {
    const turned = await recognize(strip.reverse())
    if (certaintyOf(turned) > certaintyOf(glyphs) && confidenceOf(turned) > SURE)
      [glyphs, direction] = [turned, angle + Math.PI]
    else strip.reverse()
  }
  if (confidenceOf(glyphs) < (glyphs.length > 2 ? LEGIBLE : 0.95)) return undefined

  const [cos, sin] = [Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))]
  const [reachX, reachY] = [(length * cos + thickness * sin) / 2, (length * sin + thickness * cos) / 2]
  const [x, y] = [Math.max(0, Math.round(centreX - reachX)), Math.max(0, Math.round(centreY - reachY))]
  const width = Math.min(picture.width, Math.round(centreX + reachX)) - x
  const height = Math.min(picture.height, Math.round(centreY + reachY)) - y
  const step = width / (strip.length / STRIP_HEIGHT)
  const placed = (await refine(strip, narrowInLatin(glyphs))).map((glyph) => ({
    ...glyph,
    left: x + glyph.left * step,
    right: x + glyph.right * step,
  }))
  return {
    x,
    y,
    width,
    height,
    glyphs: placed,
    fixedPitch: false,
    baseline: centreY + thickness / 4,
    ascent: thickness * 0.6,
    turns: (Math.round(direction / (Math.PI / 2)) + 4) % 4,
  }
}

/** PP-OCR drops spaces and slips on punctuation. The glyph network's reading wins where it is sure, or lends its spaces. */
async function refine(strip: Float32Array, glyphs: Glyph[]): Promise<Glyph[]> {
  const width = strip.length / STRIP_HEIGHT
  const straight = {
    data: new Uint8Array(Uint8ClampedArray.from(strip, (shade) => (shade + 1) * 127.5).buffer),
    width,
    height: STRIP_HEIGHT,
  }
  const own =
    (await readLine(straight, { x: 0, y: 2, width, height: STRIP_HEIGHT - 4 }, STRIP_HEIGHT / 2))?.glyphs ?? []
  if (own.length >= glyphs.length && own.every(({ confidence }) => confidence > SURE)) return own
  if (own.length === glyphs.length) return glyphs.map((glyph, at) => ({ ...glyph, spaced: own[at]!.spaced }))
  const gaps = own.flatMap((glyph, at) => (glyph.spaced && at > 0 ? [(own[at - 1]!.right + glyph.left) / 2] : []))
  return glyphs.map((glyph, at) => ({
    ...glyph,
    spaced: glyph.spaced || (at > 0 && gaps.some((gap) => gap > centreOf(glyphs[at - 1]!) && gap <= centreOf(glyph))),
  }))
}

/** PP-OCR often gives full-width brackets and commas in Latin text. */
function narrowInLatin(glyphs: Glyph[]): Glyph[] {
  if (glyphs.some(({ char }) => HAN.test(char))) return glyphs
  return glyphs.map((glyph) => (/[！-～]/.test(glyph.char) ? { ...glyph, char: glyph.char.normalize('NFKC') } : glyph))
}

function cutSlant(picture: Raster, { centreX, centreY, length, thickness, angle }: Slant): Float32Array {
  const step = thickness / STRIP_HEIGHT
  const width = Math.max(STRIP_HEIGHT / 2, Math.ceil(length / step))
  const [cos, sin] = [Math.cos(angle) * step, Math.sin(angle) * step]
  // Large letters are averaged over several points, or grain would show as ink.
  const points = Math.min(3, Math.ceil(step / 1.5))
  const strip = new Float32Array(width * STRIP_HEIGHT)
  for (let row = 0; row < STRIP_HEIGHT * points; row++) {
    for (let column = 0; column < width * points; column++) {
      const [along, across] = [(column + 0.5) / points - width / 2, (row + 0.5) / points - STRIP_HEIGHT / 2]
      const shade = sample(picture, centreX + along * cos - across * sin, centreY + along * sin + across * cos)
      strip[Math.floor(row / points) * width + Math.floor(column / points)]! += shade / points ** 2
    }
  }
  const some = strip.filter((_, at) => at % 7 === 0)
  const [dark, light] = [quantile(some, 0.01), quantile(some, 0.99)]
  return strip.map((shade) => (2 * shade - dark - light) / Math.max(40, light - dark))
}
