/** Seeded choices, so that a set of pages can be made again. */
export class Random {
  #state: number

  constructor(seed: number) {
    this.#state = seed
  }

  /** From `low` up to `high`, by the SplitMix32 generator. */
  between(low = 0, high = 1): number {
    let bits = (this.#state = (this.#state + 0x9e3779b9) | 0)
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad)
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97)
    return low + (((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32) * (high - low)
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
