// Reads Latin letters, digits and punctuation with the project's own small network, trained on screen fonts.
import { CLASSES, FULL_WIDTH, GLYPH_HEIGHT, GLYPH_STRIDE, toGlyphStrip } from './glyph-format.ts'
import { median } from './raster.ts'
import { loadNetwork, type Network } from './runtime.ts'
import type { InkLine } from './strip.ts'

/** A character, and the columns of the picture that it takes up. */
export interface Glyph {
  char: string
  left: number
  right: number
  confidence: number
  /** A space comes before it. */
  spaced: boolean
}

export interface GlyphLine {
  glyphs: Glyph[]
  fixedPitch: boolean
}

interface Run {
  index: number
  from: number
  to: number
}

const OUTPUTS = CLASSES.length + GLYPH_STRIDE + 1
const LEAST_PEAK = 0.3
/** These join up, so their number follows from their length. */
const JOINED = '_─-='

let network: Promise<Network> | undefined

const sigmoid = (score: number): number => 1 / (1 + Math.exp(-score))

export const centreOf = (glyph: Glyph): number => (glyph.left + glyph.right) / 2

export async function readGlyphs(line: InkLine): Promise<GlyphLine> {
  const strip = toGlyphStrip(line)
  const read = await (network ??= loadNetwork('glyphs.onnx'))
  const { data: scores } = await read({ data: strip.data, dims: [1, 1, GLYPH_HEIGHT, strip.width] })
  const steps = strip.width / GLYPH_STRIDE
  const nearness = (x: number): number =>
    sigmoid(scores[Math.floor(x / GLYPH_STRIDE) * OUTPUTS + CLASSES.length + (x % GLYPH_STRIDE)] ?? -9)
  const likeliest = Array.from({ length: steps }, (_, step) => bestClass(scores, step * OUTPUTS))
  const stepAt = (x: number): number => Math.min(steps - 1, Math.round(x / GLYPH_STRIDE - 0.25))

  const runs: Run[] = []
  for (const [step, { index }] of likeliest.entries()) {
    const run = runs.at(-1)
    if (run?.index === index) run.to = step + 1
    else runs.push({ index, from: step, to: step + 1 })
  }
  const peaks = findPeaks(nearness, strip.width)

  const glyphs: Glyph[] = []
  const toPicture = (x: number): number => strip.left + x * strip.step
  let [gap, next, pitchScore] = [0, 0, 0]
  for (const { index, from, to } of runs) {
    const found: number[] = []
    while (next < peaks.length && stepAt(peaks[next]!) < to) found.push(peaks[next++]!)
    if (index === 0) {
      gap = Math.max(gap, ...likeliest.slice(from, to).map(({ chance }) => chance))
      continue
    }
    const halfway = (from + to - 1) >> 1
    if (found.length === 0 && to - from >= 3 && likeliest[halfway]!.chance > 0.9)
      found.push(((from + to - 1) / 2) * GLYPH_STRIDE)
    const centres = withoutEchoes(found, CLASSES[index]!, nearness)
    const [start, end] = [from * GLYPH_STRIDE - 0.5, to * GLYPH_STRIDE - 0.5]
    for (const [order, peak] of centres.entries()) {
      const centre = peak + 0.5
      const reach = Math.max(
        1,
        Math.min(
          order === 0 ? centre - start : (peak - centres[order - 1]!) / 2,
          order === centres.length - 1 ? end - centre : (centres[order + 1]! - peak) / 2,
        ),
      )
      const confidence = Math.min(
        centres.length < found.length ? 0.75 : 1,
        likeliest[stepAt(peak)]!.chance * Math.min(1, 0.4 + nearness(Math.round(peak))),
      )
      glyphs.push({
        char: CLASSES[index]!,
        left: toPicture(centre - reach),
        right: toPicture(centre + reach),
        confidence,
        spaced: gap > 0.5,
      })
      pitchScore += sigmoid(scores[(stepAt(peak) + 1) * OUTPUTS - 1]!) - 0.5
      gap = 0
    }
  }
  const single = withoutDoubles(glyphs, line.ascent)
  return { glyphs: pitchScore > 0 ? recountJoined(single) : single, fixedPitch: pitchScore > 0 }
}

/** Drops a weaker centre that is too close to another for two of `char` to fit. */
function withoutEchoes(centres: number[], char: string, nearness: (x: number) => number): number[] {
  const room = /[mwMW%@]/.test(char) ? 8 : /[a-eghknopqsuvxyzA-HK-Z\d]/.test(char) ? 5.8 : 0
  const strength = (centre: number): number => nearness(Math.round(centre))
  return centres.filter(
    (centre) => !centres.some((other) => Math.abs(other - centre) < room && strength(other) > strength(centre)),
  )
}

/** A full-width mark is mostly blank, so its centre is unsure, and it may be seen twice: once as its narrow twin. */
function withoutDoubles(glyphs: Glyph[], ascent: number): Glyph[] {
  const kept: Glyph[] = []
  for (const glyph of glyphs) {
    const last = kept.at(-1)
    const twins =
      last &&
      last.char.normalize('NFKC') === glyph.char.normalize('NFKC') &&
      (FULL_WIDTH.includes(last.char) || FULL_WIDTH.includes(glyph.char))
    if (!twins || centreOf(glyph) - centreOf(last) > ascent * 0.6) kept.push(glyph)
    else
      kept[kept.length - 1] = {
        ...(glyph.confidence > last.confidence ? glyph : last),
        left: last.left,
        right: glyph.right,
        spaced: last.spaced,
      }
  }
  return kept
}

function bestClass(scores: Float32Array, from: number): { index: number; chance: number } {
  let index = 0
  for (let other = 1; other < CLASSES.length; other++) if (scores[from + other]! > scores[from + index]!) index = other
  let total = 0
  for (let other = 0; other < CLASSES.length; other++) {
    const behind = scores[from + other]! - scores[from + index]!
    if (behind > -8) total += Math.exp(behind)
  }
  return { index, chance: 1 / total }
}

/** Local maxima, placed between columns by the parabola through their neighbours. */
function findPeaks(valueAt: (x: number) => number, width: number): number[] {
  const peaks: number[] = []
  for (let x = 2; x < width - 2; x++) {
    const value = valueAt(x)
    if (value < LEAST_PEAK) continue
    const [before, after] = [valueAt(x - 1), valueAt(x + 1)]
    if (value <= before || value < after || value <= valueAt(x - 2) || value < valueAt(x + 2)) continue
    peaks.push(x + (after - before) / (2 * (2 * value - before - after)))
  }
  return peaks
}

/** The distances between neighbours that each fill one cell of a fixed-pitch font. */
export function advancesOf(glyphs: Glyph[]): number[] {
  return glyphs.flatMap((glyph, index) => {
    const before = glyphs[index - 1]
    return before && !glyph.spaced && /^[!-~]{2}$/.test(before.char + glyph.char)
      ? [centreOf(glyph) - centreOf(before)]
      : []
  })
}

function recountJoined(glyphs: Glyph[]): Glyph[] {
  const advances = advancesOf(glyphs)
  if (advances.length < 4) return glyphs
  const pitch = median(advances)
  const counted: Glyph[] = []
  for (let from = 0, to = 1; from < glyphs.length; from = to++) {
    const first = glyphs[from]!
    while (JOINED.includes(first.char) && glyphs[to]?.char === first.char && !glyphs[to]!.spaced) to++
    const [before, after] = [glyphs[from - 1], glyphs[to]]
    if (
      !JOINED.includes(first.char) ||
      !before ||
      !after ||
      first.spaced ||
      after.spaced ||
      !/^[!-~]{2}$/.test(before.char + after.char)
    ) {
      counted.push(...glyphs.slice(from, to))
      continue
    }
    const count = Math.max(1, Math.round((centreOf(after) - centreOf(before)) / pitch) - 1)
    for (let cell = 0; cell < count; cell++) {
      const left = centreOf(before) + (cell + 0.5) * pitch
      counted.push({ ...first, left, right: left + pitch })
    }
  }
  return counted
}
