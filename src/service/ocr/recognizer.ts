// PP-OCR's recognition network: 6,623 characters in any typeface, at some thirty times the glyph network's cost.
import type { Glyph } from './glyphs.ts'
import { loadNetwork, readModelFile, type Network } from './runtime.ts'

export const STRIP_HEIGHT = 48
/** Pixels of the strip for each step of the output. */
const STRIDE = 8

let loaded: Promise<{ network: Network; alphabet: string[] }> | undefined

async function load(): Promise<{ network: Network; alphabet: string[] }> {
  const characters = String(await readModelFile('alphabet.txt'))
    .replace(/\n$/, '')
    .split('\n')
  return { network: await loadNetwork('recognizer.onnx'), alphabet: ['', ...characters, ' '] }
}

/** Reads a strip `STRIP_HEIGHT` high whose shades run from -1 to 1. Places are columns of the strip, and rough. */
export async function recognize(strip: Float32Array): Promise<Glyph[]> {
  const { network, alphabet } = await (loaded ??= load())
  const { data, dims } = await network({ data: strip, dims: [1, 1, STRIP_HEIGHT, strip.length / STRIP_HEIGHT] })
  const glyphs: Glyph[] = []
  let previous = 0
  let spaced = false
  for (let step = 0; step < dims[1]!; step++) {
    const row = step * alphabet.length
    let best = 0
    // Nothing can beat a chance of one half, and most steps are blank.
    for (let index = 1; index < alphabet.length && data[row + best]! < 0.5; index++) {
      if (data[row + index]! > data[row + best]!) best = index
    }
    const [char, confidence] = [alphabet[best]!, data[row + best]!]
    if (char.trim() === '') spaced ||= char !== ''
    else if (best === previous) {
      const last = glyphs.at(-1)!
      last.confidence = Math.max(last.confidence, confidence)
      last.right += STRIDE
    } else {
      glyphs.push({ char, left: step * STRIDE, right: (step + 1) * STRIDE, confidence, spaced })
      spaced = false
    }
    previous = best
  }
  return glyphs
}
