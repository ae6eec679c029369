// Finds what is drawn on a flat picture by its edges, which works for any colours, and tells letters from lines.
import type { Box } from '../../shared/api/images.ts'
import { findComponents, type Component } from './components.ts'
import { bottom, right, sample, type Raster } from './raster.ts'
import { findRules } from './rules.ts'

export interface Marks {
  /** Letters, parts of letters, words whose letters touch, and icons. */
  blobs: Box[]
  /** Straight borders, as thin boxes. */
  rules: Box[]
  /** Photos, drawings and very large letters. */
  clutter: Component[]
}

/** Bits of the edge map: the pixel differs from the one to its right, or from the one below. */
const UPRIGHT = 1
const LEVEL = 2
const FAINTEST_EDGE = 14
const FAINTEST_LETTER = 32
/** Weaker edges than this share of the strongest one nearby are JPEG ripples. */
const RIPPLE = 0.2
const BLOCK_BITS = 3
const TALLEST_LETTER = 200

export function findMarks(picture: Raster): Marks {
  const edges = edgeMap(picture)
  const blobs: Box[] = []
  const clutter: Component[] = []
  const keep = (component: Component): void => {
    const { x, y, width, height } = component
    // An edge lies between two pixels and is noted on the first.
    const box = { x: x + 1, y: y + 1, width: Math.max(1, width - 1), height: Math.max(1, height - 1) }
    if (height > TALLEST_LETTER || (height > TALLEST_LETTER / 2 && width > height * 1.1)) {
      if (width > TALLEST_LETTER / 5) clutter.push(component)
    } else if (!isOneEdge(component) && !isFaint(component, picture) && !isPlate(box, picture)) blobs.push(box)
  }
  for (const component of findComponents(edges)) {
    if (component.area < 3) continue
    if (isFrame(component, edges)) withoutBorders(component, edges).forEach(keep)
    else keep(component)
  }
  return { blobs, rules: findRules(picture), clutter }
}

/** A stroke has two edges. One alone is a part of a faint outline. */
function isOneEdge({ width, height, area }: Component): boolean {
  return Math.max(width, height) >= 12 && area < (width + height) * 1.25
}

function isFaint({ x, y, width, height }: Box, picture: Raster): boolean {
  let [darkest, lightest] = [255, 0]
  for (let row = y; row < y + height; row++) {
    for (let at = row * picture.width + x; at <= row * picture.width + x + width; at++) {
      darkest = Math.min(darkest, picture.data[at] ?? darkest)
      lightest = Math.max(lightest, picture.data[at] ?? lightest)
    }
    if (lightest - darkest >= FAINTEST_LETTER) return false
  }
  return true
}

/** A square or a disc of one colour, such as a blank avatar. */
function isPlate({ x, y, width, height }: Box, picture: Raster): boolean {
  if (Math.min(width, height) < 14 || height > width * 1.3) return false
  const shadeAt = (across: number, down: number): number => sample(picture, x + across * width, y + down * height)
  const inside = shadeAt(0.5, 0.5)
  const places = [0.2, 0.35, 0.5, 0.65, 0.8]
  const even = places.every((across) =>
    places.every((down) => Math.abs(shadeAt(across, down) - inside) < FAINTEST_EDGE),
  )
  return even && Math.abs(sample(picture, x + width / 2, y - 2) - inside) >= FAINTEST_EDGE
}

/** Screenshots have large areas of one shade; photos and scans have grain. */
export function isFlat({ data, width }: Raster): boolean {
  let [even, seen] = [0, 0]
  for (let at = 0; at < data.length - width - 2; at += 37, seen++) {
    if (data[at] === data[at + 2] && data[at] === data[at + width]) even++
  }
  return even >= seen * 0.3
}

function edgeMap({ data, width, height }: Raster): Raster {
  const blocksAcross = (width >> BLOCK_BITS) + 3
  const strongest = new Uint8Array(blocksAcross * ((height >> BLOCK_BITS) + 3))
  const blockOf = (x: number, y: number): number => ((y >> BLOCK_BITS) + 1) * blocksAcross + (x >> BLOCK_BITS) + 1
  const edges = new Uint8Array(width * height)
  for (let y = 0; y < height; y++) {
    const down = y < height - 1 ? width : 0
    for (let x = 0, at = y * width; x < width - 1; x++, at++) {
      const step = Math.max(Math.abs(data[at]! - data[at + 1]!), Math.abs(data[at]! - data[at + down]!))
      if (step < FAINTEST_EDGE) continue
      edges[at] = 1
      if (step > strongest[blockOf(x, y)]!) strongest[blockOf(x, y)] = step
    }
  }
  for (let at = edges.indexOf(1); at >= 0; at = edges.indexOf(1, at + 1)) {
    const block = blockOf(at % width, Math.floor(at / width))
    const nearby = Math.max(
      strongest[block]!,
      strongest[block - 1]!,
      strongest[block + 1]!,
      strongest[block - blocksAcross]!,
      strongest[block + blocksAcross]!,
    )
    const least = Math.max(FAINTEST_EDGE, nearby * RIPPLE)
    const upright = Math.abs(data[at]! - data[at + 1]!) >= least
    const level = Math.abs(data[at]! - (data[at + width] ?? data[at]!)) >= least
    edges[at] = (upright ? UPRIGHT : 0) | (level ? LEVEL : 0)
  }
  return { data: edges, width, height }
}

/** Calls back for each stretch of at least `least` pixels that have `bit`, along one row or column. */
function forEachStretch(
  data: Uint8Array,
  [first, step, count]: [number, number, number],
  bit: number,
  least: number,
  visit: (start: number, end: number) => void,
): void {
  for (let start = 0; start < count; start++) {
    let end = start
    while (end < count && data[first + end * step]! & bit) end++
    if (end - start >= least) visit(start, end)
    start = end
  }
}

/** A box, a button, a grid or a long line, which letters may touch. */
function isFrame(box: Component, edges: Raster): boolean {
  if (box.height > TALLEST_LETTER) return true
  if (box.height > TALLEST_LETTER / 2 && (box.width > box.height * 1.1 || box.width < box.height / 8)) return true
  if (box.height < 14 || (box.width < box.height * 1.3 && box.height < TALLEST_LETTER / 4)) return false
  const isBorder = (y: number): boolean => {
    let found = false
    const least = Math.max(box.width * 0.6, box.width - box.height * 1.1)
    forEachStretch(edges.data, [y * edges.width + box.x, 1, box.width], LEVEL, least, () => (found = true))
    return found
  }
  const above = isBorder(box.y) || isBorder(box.y + 1)
  const below = isBorder(bottom(box) - 1) || isBorder(bottom(box) - 2)
  // Underlined words have a border below only.
  const hollow = box.area < box.width * 3 + box.height * 6
  // A large E or Z has them too, but is not as wide.
  return (
    (above && below && box.width >= box.height * 0.95) || (box.width > box.height * 3 && (above || (below && hollow)))
  )
}

/** What is left of a frame once its straight borders and its corners are taken away. */
function withoutBorders(frame: Component, edges: Raster): Component[] {
  const { width, height, runs } = frame
  const data = new Uint8Array(width * height)
  for (let run = 0; run < runs.length; run += 3) {
    const row = runs[run]! * edges.width
    data.set(
      edges.data.subarray(row + runs[run + 1]!, row + runs[run + 2]!),
      (runs[run]! - frame.y) * width + runs[run + 1]! - frame.x,
    )
  }
  const BORDER = 4
  const across = Math.min(48, width * 0.4)
  const down = Math.min(48, height * 0.75)
  for (let run = 0; run < runs.length; run += 3) {
    const first = (runs[run]! - frame.y) * width + runs[run + 1]! - frame.x
    forEachStretch(data, [first, 1, runs[run + 2]! - runs[run + 1]!], LEVEL, across, (start, end) => {
      for (let at = start; at < end; at++) data[first + at]! |= BORDER
    })
  }
  for (let run = 0; run < runs.length; run += 3) {
    const y = runs[run]! - frame.y
    for (let at = y * width + runs[run + 1]! - frame.x; at < y * width + runs[run + 2]! - frame.x; at++) {
      if (!(data[at]! & UPRIGHT) || (y > 0 && data[at - width]! & UPRIGHT)) continue
      let end = at
      while (end < data.length && data[end]! & UPRIGHT) end += width
      if ((end - at) / width >= down) for (let on = at; on < end; on += width) data[on]! |= BORDER
    }
  }
  for (let run = 0; run < runs.length; run += 3) {
    const row = (runs[run]! - frame.y) * width - frame.x
    for (let at = row + runs[run + 1]!; at < row + runs[run + 2]!; at++) if (data[at]! & BORDER) data[at] = 0
  }
  // A stroke has two edges, and is short for its box; what remains of a corner is one thin arc.
  const isCorner = (rest: Component): boolean => {
    const atSide = rest.x <= 3 || right(rest) >= width - 3
    const atEnd = rest.y <= 3 || bottom(rest) >= height - 3
    return (atSide && atEnd) || rest.area < 2.2 * (rest.width + rest.height)
  }
  return findComponents({ data, width, height })
    .filter((rest) => !isCorner(rest))
    .map((rest) => ({ ...rest, x: rest.x + frame.x, y: rest.y + frame.y, runs: [] }))
}
