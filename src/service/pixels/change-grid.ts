import type { ChangedRegion } from '../../shared/api/pixels.ts'
import type { Size } from '../images/types.ts'

/** Changes in touching cells of 16 px are one region, which joins the letters of a word. */
const CELL_SHIFT = 4

/** Changed pixels, counted by cell, with the exact bounds of the changes in each. */
export class ChangeGrid {
  readonly #columns: number
  readonly #counts: Uint32Array
  /** Left, top, right and bottom of each cell, inclusive. */
  readonly #bounds: Int32Array

  constructor({ width, height }: Size) {
    // A spare column that stays empty keeps the end of one row from touching the start of the next.
    this.#columns = (width >> CELL_SHIFT) + 2
    this.#counts = new Uint32Array(this.#columns * ((height >> CELL_SHIFT) + 1))
    this.#bounds = new Int32Array(this.#counts.length * 4)
  }

  /** Rows must come from the top down. */
  mark(x: number, y: number): void {
    const cell = (y >> CELL_SHIFT) * this.#columns + (x >> CELL_SHIFT)
    const bounds = this.#bounds
    const at = cell * 4
    if (this.#counts[cell]!++ === 0) {
      bounds[at] = bounds[at + 2] = x
      bounds[at + 1] = y
    } else if (x < bounds[at]!) bounds[at] = x
    else if (x > bounds[at + 2]!) bounds[at + 2] = x
    bounds[at + 3] = y
  }

  /** Most changed first. */
  regions(): ChangedRegion[] {
    const visited = new Uint8Array(this.#counts.length)
    const regions: ChangedRegion[] = []
    for (let cell = 0; cell < visited.length; cell++) {
      if (this.#counts[cell] && !visited[cell]) regions.push(this.#flood(cell, visited))
    }
    return regions.sort((a, b) => b.changedPixels - a.changedPixels)
  }

  #flood(start: number, visited: Uint8Array): ChangedRegion {
    const row = this.#columns
    const steps = [-row - 1, -row, -row + 1, -1, 1, row - 1, row, row + 1]
    let [left, top, right, bottom, changedPixels] = [Infinity, Infinity, 0, 0, 0]
    const pending = [start]
    visited[start] = 1
    for (let cell = pending.pop(); cell !== undefined; cell = pending.pop()) {
      changedPixels += this.#counts[cell]!
      left = Math.min(left, this.#bounds[cell * 4]!)
      top = Math.min(top, this.#bounds[cell * 4 + 1]!)
      right = Math.max(right, this.#bounds[cell * 4 + 2]!)
      bottom = Math.max(bottom, this.#bounds[cell * 4 + 3]!)
      for (const step of steps) {
        if (!this.#counts[cell + step] || visited[cell + step]) continue
        visited[cell + step] = 1
        pending.push(cell + step)
      }
    }
    return { x: left, y: top, width: right - left + 1, height: bottom - top + 1, changedPixels }
  }
}
