import type { Box } from '../../shared/api/images.ts'
import { bottom } from './raster.ts'

const BAND = 32

/** Boxes filed by their rows, so that finding neighbours does not grow with the length of the page. */
export class Rows<Item extends Box> {
  readonly #bands = new Map<number, Set<Item>>()

  constructor(items: Item[]) {
    for (const item of items) this.add(item)
  }

  add(item: Item): void {
    for (let band = Math.floor(item.y / BAND); band <= bottom(item) / BAND; band++) {
      this.#bands.set(band, (this.#bands.get(band) ?? new Set()).add(item))
    }
  }

  remove(item: Item): void {
    for (let band = Math.floor(item.y / BAND); band <= bottom(item) / BAND; band++) this.#bands.get(band)?.delete(item)
  }

  /** May hold an item twice. */
  near(box: Box, reach = 0): Item[] {
    const found: Item[] = []
    for (let band = Math.floor((box.y - reach) / BAND); band <= (bottom(box) + reach) / BAND; band++) {
      for (const item of this.#bands.get(band) ?? []) found.push(item)
    }
    return found
  }
}
