// Takes the underline off a link, where it would pass for underscores and for the tails of letters.
import { INKED, type Raster } from './raster.ts'

const FAINTEST = 20
/** How far an underline's shade may waver, as it does in a JPEG. */
const WAVER = 45

export function eraseUnderline({ data, width, height }: Raster): void {
  for (let row = Math.ceil(height * 0.65); row < height; row++) {
    const ink = data.subarray(row * width, (row + 1) * width)
    for (let start = 0, end = 1; start < width; start = end++) {
      const shade = ink[start]!
      if (shade < FAINTEST) continue
      while (end < width && ink[end]! >= FAINTEST && Math.abs(ink[end]! - shade) <= WAVER) end++
      if (end - start < height * 2 || !liesUnderLetters(data.subarray((height >> 1) * width), start, end)) continue
      // It skips the tails of letters.
      const follow = (from: number, step: number): number => {
        let last = from
        for (let x = from; x >= 0 && x < width && Math.abs(x - last) < height; x += step)
          if (ink[x]! >= shade / 2) last = x
        return last
      }
      end = follow(end - 1, 1) + 1
      for (let x = follow(start, -1); x < end; x++) {
        if (data[(row - 1) * width + x]! < INKED) ink[x] = Math.max(0, ink[x]! - shade - WAVER / 2)
      }
    }
  }
}

/** A blank to fill in, `______`, has nothing above it. */
function liesUnderLetters(middleRow: Uint8Array, start: number, end: number): boolean {
  return middleRow.subarray(start, end).filter((ink) => ink >= INKED).length > (end - start) * 0.15
}
