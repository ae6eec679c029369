import type { Raster } from './raster.ts'
import { loadNetwork, readModelFile, type Network } from './runtime.ts'

/** A character, and where on the strip the network saw it. */
export interface Sighting {
  char: string
  x: number
  confidence: number
}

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

/** Reads one line, given as a strip `STRIP_HEIGHT` high, with PP-OCR's recognition network. */
export async function recognize(strip: Raster): Promise<Sighting[]> {
  const { network, alphabet } = await (loaded ??= load())
  const plane = strip.data.length
  const input = new Float32Array(3 * plane)
  for (let at = 0; at < plane; at++) input[at] = strip.data[at]! / 127.5 - 1
  input.copyWithin(plane, 0, plane).copyWithin(2 * plane, 0, plane)
  const { data, dims } = await network({ data: input, dims: [1, 3, STRIP_HEIGHT, strip.width] })

  const sightings: Sighting[] = []
  let previous = 0
  for (let step = 0; step < dims[1]!; step++) {
    const row = step * alphabet.length
    let best = 0
    for (let index = 1; index < alphabet.length; index++) if (data[row + index]! > data[row + best]!) best = index
    const confidence = data[row + best]!
    const last = sightings.at(-1)
    if (best !== 0 && best !== previous) sightings.push({ char: alphabet[best]!, x: (step + 0.5) * STRIDE, confidence })
    else if (best !== 0 && last) {
      last.confidence = Math.max(last.confidence, confidence)
      last.x += STRIDE / 2
    }
    previous = best
  }
  return sightings
}
