import type { Box } from '../../shared/api/images.ts'
import type { Raster } from './raster.ts'

/** Touching pixels of a mask. */
export interface Component extends Box {
  area: number
  /** Triples of row, first column and the column after the last. */
  runs: number[]
}

/** The groups of pixels of at least `threshold` that touch, corners included. */
export function findComponents({ data, width, height }: Raster, threshold = 1): Component[] {
  const runs: number[] = []
  const parents: number[] = []
  const root = (run: number): number => {
    while (parents[run] !== run) run = parents[run] = parents[parents[run]!]!
    return run
  }
  let above = 0
  for (let y = 0; y < height; y++) {
    const rowStart = parents.length
    const row = y * width
    for (let x = 0; x < width; x++) {
      if (data[row + x]! < threshold) continue
      const start = x
      while (x < width && data[row + x]! >= threshold) x++
      const run = parents.length
      parents.push(run)
      runs.push(y, start, x)
      while (above < rowStart && runs[above * 3 + 2]! < start) above++
      for (let other = above; other < rowStart && runs[other * 3 + 1]! <= x; other++) parents[root(run)] = root(other)
    }
    above = rowStart
  }

  const components = new Map<number, Component>()
  for (let run = 0; run < parents.length; run++) {
    const y = runs[run * 3]!
    const start = runs[run * 3 + 1]!
    const end = runs[run * 3 + 2]!
    let component = components.get(root(run))
    if (!component) components.set(root(run), (component = { x: start, y, width: 0, height: 0, area: 0, runs: [] }))
    const rightEdge = Math.max(component.x + component.width, end)
    component.x = Math.min(component.x, start)
    component.width = rightEdge - component.x
    component.height = y + 1 - component.y
    component.area += end - start
    component.runs.push(y, start, end)
  }
  return [...components.values()]
}

export function forEachPixel({ runs }: Component, visit: (x: number, y: number) => void): void {
  for (let run = 0; run < runs.length; run += 3) {
    for (let x = runs[run + 1]!; x < runs[run + 2]!; x++) visit(x, runs[run]!)
  }
}
