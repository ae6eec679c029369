// In tightly set text, as in most terminals, a letter may touch one in the next line. This cuts them apart.
import type { Box } from '../../shared/api/images.ts'
import type { Component } from './components.ts'
import { bottom, overlapX, overlapY, right, union, type Raster } from './raster.ts'
import { Rows } from './rows.ts'

/** In heights of the page's usual letters. */
const TALL = 1.45
const LOWEST_PART = 0.5
const WIDEST_NECK = 0.7
const REACH = 5

const widthOf = (boxes: Box[]): number => boxes.reduce((sum, { width }) => sum + width, 0)

export function cutTouchingLines(components: Component[], letter: number): Component[] {
  const rows = new Rows(components.filter(({ height }) => height > letter * LOWEST_PART))
  const cut = (component: Component): Component[] => {
    const { width, height } = component
    if (height < letter * TALL || height > letter * 8 || width < letter / 3) return [component]
    const near = [...new Set(rows.near(component))].filter(
      (other) => overlapY(other, component) > letter / 3 && overlapX(other, component) > -letter * REACH,
    )
    const letters = near.filter((other) => other.height < letter * TALL)
    // Among its like, it is part of a heading.
    if (letters.length < 3 || widthOf(letters) < widthOf(near) / 2) return [component]
    const neck = findNeck(component, letters, letter)
    if (neck === undefined) return [component]
    return [rowsOf(component, (y) => y < neck), rowsOf(component, (y) => y >= neck)].flatMap(cut)
  }
  return components.flatMap(cut)
}

/** The parts above and below a nearly blank row, for a segment that may hold two lines after all; or none. */
export function splitAtGap({ data, width }: Raster, segment: Box, usualHeight: number): Box[] {
  const busy = Array.from({ length: segment.height }, (_, row) => {
    const first = (segment.y + row) * width
    let sum = 0
    for (let at = first + segment.x; at < first + right(segment) - 1; at++) sum += Math.abs(data[at]! - data[at + 1]!)
    return sum
  })
  const margin = Math.ceil(usualHeight * 0.6)
  const inner = busy.slice(margin, -margin)
  const gap = margin + inner.indexOf(Math.min(...inner))
  if (inner.length === 0 || busy[gap]! > Math.max(...busy) * 0.15) return []
  return [
    { ...segment, height: gap },
    { ...segment, y: segment.y + gap + 1, height: segment.height - gap - 1 },
  ]
}

/** The thinnest narrow row that crosses none of the letters beside it. */
function findNeck({ y: top, height, runs }: Component, letters: Box[], letter: number): number | undefined {
  const spans = Array.from({ length: height }, () => ({ from: Infinity, to: 0, area: 0 }))
  for (let run = 0; run < runs.length; run += 3) {
    const span = spans[runs[run]! - top]!
    span.from = Math.min(span.from, runs[run + 1]!)
    span.to = Math.max(span.to, runs[run + 2]!)
    span.area += runs[run + 2]! - runs[run + 1]!
  }
  let best: { y: number; cost: number } | undefined
  for (let row = Math.ceil(letter * LOWEST_PART); row <= height - letter * LOWEST_PART; row++) {
    const [y, { from, to, area }] = [top + row, spans[row]!]
    const narrow = to - from <= letter * WIDEST_NECK
    if (!narrow || letters.some((other) => other.y < y - 1 && bottom(other) > y + 1)) continue
    const cost = area + Math.abs(row / height - 0.5)
    if (!best || cost < best.cost) best = { y, cost }
  }
  return best?.y
}

function rowsOf({ runs }: Component, keeps: (y: number) => boolean): Component {
  const kept = runs.filter((_, at) => keeps(runs[at - (at % 3)]!))
  const boxes: Box[] = []
  for (let run = 0; run < kept.length; run += 3) {
    boxes.push({ x: kept[run + 1]!, y: kept[run]!, width: kept[run + 2]! - kept[run + 1]!, height: 1 })
  }
  return { ...union(boxes), area: widthOf(boxes), runs: kept }
}
