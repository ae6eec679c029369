// A request's JSON, written piece by piece. As one string, its images would be copied five times over.
import { randomUUID } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import type { EncodedImage } from '../../images/types.ts'

/** Divisible by three, so that pieces of base64 join up; and small enough to be cheap to collect. */
const PIECE_BYTES = 3 * 16_384

/** Stands in a request's body for the string `prefix` + base64. */
export class Base64 {
  readonly data: Buffer
  readonly prefix: string

  constructor({ data }: EncodedImage, prefix = '') {
    this.data = Buffer.from(data.buffer, data.byteOffset, data.length)
    this.prefix = prefix
  }

  static dataUrl(image: EncodedImage): Base64 {
    return new Base64(image, `data:${image.mediaType};base64,`)
  }

  toString(): string {
    return this.prefix + this.data.toString('base64')
  }
}

export function toJsonBody(body: unknown): { bytes: number; pieces: AsyncIterable<string> } {
  // Random, so that no user's text can pass for it.
  const gap = randomUUID()
  const images: Buffer[] = []
  const texts = JSON.stringify(body, (_, value: unknown) => {
    if (!(value instanceof Base64)) return value
    images.push(value.data)
    return value.prefix + gap
  }).split(gap)
  async function* pieces(): AsyncGenerator<string> {
    for (const [index, image] of images.entries()) {
      yield texts[index]!
      for (let at = 0; at < image.length; at += PIECE_BYTES) {
        yield image.toString('base64', at, at + PIECE_BYTES)
        // A local server takes all at once, and other calls would wait meanwhile.
        await setImmediate()
      }
    }
    yield texts.at(-1)!
  }
  const imageBytes = images.reduce((sum, { length }) => sum + 4 * Math.ceil(length / 3), 0)
  return { bytes: Buffer.byteLength(texts.join('')) + imageBytes, pieces: pieces() }
}
