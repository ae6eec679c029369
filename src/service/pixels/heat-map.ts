import { lumaAt, toSharp, type Raster } from '../images/raster.ts'
import type { Size } from '../images/types.ts'

const MAX_PIXELS = 2_400_000

/** Differences from yellow (slight) to red (strong), over a pale copy of the picture. */
export class HeatMap {
  /** Each of its pixels stands for this many in each direction, and shows the strongest change among them. */
  readonly step: number
  readonly #size: Size
  readonly #heat: Uint8Array

  constructor({ width, height }: Size) {
    this.step = Math.ceil(Math.sqrt((width * height) / MAX_PIXELS))
    this.#size = { width: Math.ceil(width / this.step), height: Math.ceil(height / this.step) }
    this.#heat = new Uint8Array(this.#size.width * this.#size.height)
  }

  mark(x: number, y: number, difference: number): void {
    const at = ((y / this.step) | 0) * this.#size.width + ((x / this.step) | 0)
    if (difference > this.#heat[at]!) this.#heat[at] = difference
  }

  paint(picture: Raster): Promise<Buffer> {
    const { width, height } = this.#size
    const { step } = this
    const data = Buffer.alloc(width * height * 3, 255)
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++, at += 3) {
        const heat = this.#heat[y * width + x]!
        if (heat > 0) {
          data[at + 1] = Math.max(0, 200 - heat * 2)
          data[at + 2] = 0
        } else if (x * step < picture.width && y * step < picture.height) {
          const luma = lumaAt(picture.data, (y * picture.width + x) * step * picture.channels)
          data[at] = data[at + 1] = data[at + 2] = 192 + (luma >> 2)
        }
      }
    }
    return toSharp({ data, width, height, channels: 3 }).png({ compressionLevel: 2 }).toBuffer()
  }
}
