import type { Box } from '../../shared/api/images.ts'
import type { Raster } from './raster.ts'

/** Panes often differ by a few shades only. */
const FAINTEST = 4
const SHORTEST = 70
/** Pixels that may be missing, where another rule crosses. */
const LONGEST_BREAK = 2

/** A rule keeps its step in shade; a column of letters, or JPEG noise, does not. */
function continues(step: number, first: number): boolean {
  return step * first > 0 && Math.abs(step) * 3 > Math.abs(first) && Math.abs(step) < Math.abs(first) * 3
}

/** Long straight steps in shade: walls are boxes with no width, and floors have no height. */
export function findRules({ data, width, height }: Raster): Box[] {
  const rules: Box[] = []
  const firstStep = new Int16Array(width)
  const since = new Int32Array(width)
  const missed = new Uint8Array(width)
  for (let y = 0; y < height; y++) {
    let floorStep = 0
    let floorStart = 0
    for (let x = 0, at = y * width; x < width; x++, at++) {
      const inside = y < height - 1 && x < width - 1
      const across = inside ? data[at]! - data[at + 1]! : 0
      const down = inside ? data[at]! - data[at + width]! : 0

      if (firstStep[x] !== 0) {
        if (continues(across, firstStep[x]!)) missed[x] = 0
        else if (++missed[x]! > LONGEST_BREAK || !inside) {
          const length = y - missed[x]! + 1 - since[x]!
          if (length >= SHORTEST) rules.push({ x: x + 1, y: since[x]!, width: 0, height: length })
          firstStep[x] = 0
        }
      } else if (Math.abs(across) >= FAINTEST) {
        firstStep[x] = across
        since[x] = y
        missed[x] = 0
      }

      if (floorStep !== 0 && !continues(down, floorStep)) {
        if (x - floorStart >= SHORTEST) rules.push({ x: floorStart, y: y + 1, width: x - floorStart, height: 0 })
        floorStep = 0
      }
      if (floorStep === 0 && Math.abs(down) >= FAINTEST) {
        floorStep = down
        floorStart = x
      }
    }
  }
  return rules
}
