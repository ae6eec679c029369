import { seededRandom, type Random } from '../inputs.ts'

/** Seeded choices, so that a set of pages can be made again. */
export class Choices {
  readonly #next: Random

  constructor(seed: number) {
    this.#next = seededRandom(seed)
  }

  between(low = 0, high = 1): number {
    return low + this.#next() * (high - low)
  }

  /** Both ends included. */
  int(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1))
  }

  chance(share: number): boolean {
    return this.between() < share
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.int(0, items.length - 1)]!
  }

  times<Item>(low: number, high: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: this.int(low, high) }, (_, index) => make(index))
  }

  letters(alphabet: string, low: number, high = low): string {
    return this.times(low, high, () => this.pick(alphabet)).join('')
  }
}
