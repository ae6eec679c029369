// Frees letters from the lines that touch them: boxes, grids, indent guides and the borders of highlights.
import { findComponents, forEachPixel, type Component } from './components.ts'
import { contrastIn, LEVEL, UPRIGHT } from './edges.ts'
import { bottom, right, type Raster } from './raster.ts'

export const TALLEST_LETTER = 200
/** Lines up to this contrast are told from letters by their shade alone. */
const FAINT_LINE = 80
const PALEST_TEXT = 60
const ERASED = 4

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

/** The parts of a component that are not lines. `letter` is the height of the page's usual letters. */
export function withoutLines(component: Component, picture: Raster, edges: Raster, letter: number): Component[] {
  const outsize = component.height > letter * 1.2 + 1
  const frame = frameKind(component, edges)
  if (!outsize && !frame) return [component]
  const line = faintLineIn(component, picture, edges, letter)
  const { width, height, area } = component
  // A large pale letter has such lines too, and so has a pale `|`.
  const paleLetter =
    !frame && width > height / 6 && area > width * height * 0.12 && contrastIn(picture, component) < line * 1.5
  const bar = width < letter / 3 && height < letter * 1.55 && line > PALEST_TEXT
  if (line === 0 || paleLetter || bar) return frame ? withoutBorders(component, edges, frame, letter) : [component]

  const least = line * 1.2 + 6
  const isStrong = (x: number, y: number): boolean =>
    contrastIn(picture, { x: x - 1, y: y - 1, width: 4, height: 4 }, least) >= least
  const strong = partsWhere(component, isStrong).filter(
    (part) => part.area > letter || contrastIn(picture, part) > least * 1.3,
  )
  // Letters may be no stronger than the line that they touch, but are far denser.
  const pale = partsWhere(component, (x, y) => !isStrong(x, y) && !liesOnLine(edges, x, y, letter)).filter(
    (part) =>
      part.width > part.height * 1.5 &&
      part.height > letter / 2 &&
      part.height < letter * 1.3 &&
      part.area > 3.5 * (part.width + part.height) &&
      contrastIn(picture, part) > PALEST_TEXT,
  )
  // An outline is darker in places.
  const isOutline = (part: Component): boolean =>
    frame !== undefined &&
    (part.x <= component.x + 3 || right(part) >= right(component) - 3) &&
    part.area < 3.5 * (part.width + part.height) &&
    contrastIn(picture, part) < line * 1.7
  return [...strong.filter((part) => !isOutline(part)), ...pale].flatMap((rest) => {
    const kind = frameKind(rest, edges)
    return kind ? withoutBorders(rest, edges, kind, letter) : [rest]
  })
}

function partsWhere(component: Component, keeps: (x: number, y: number) => boolean): Component[] {
  const { width, height } = component
  const data = new Uint8Array(width * height)
  forEachPixel(component, (x, y) => (data[(y - component.y) * width + x - component.x] = Number(keeps(x, y))))
  return findComponents({ data, width, height }).map((part) => ({
    ...part,
    x: part.x + component.x,
    y: part.y + component.y,
    runs: part.runs.map((value, at) => value + (at % 3 === 0 ? component.y : component.x)),
  }))
}

function liesOnLine({ data, width }: Raster, x: number, y: number, letter: number): boolean {
  const reach = (step: number, bit: number): number => {
    let length = 0
    while (length < letter * 2 && data[y * width + x + length * step]! & bit) length++
    return length
  }
  return (
    reach(1, LEVEL) + reach(-1, LEVEL) > letter * 2 || reach(width, UPRIGHT) + reach(-width, UPRIGHT) > letter * 1.1
  )
}

/** The contrast of the strongest faint line that is longer than a letter's stroke, or 0. */
function faintLineIn(component: Component, picture: Raster, { data, width }: Raster, letter: number): number {
  let strongest = 0
  const follow = (x: number, y: number, bit: number, [dx, dy]: [number, number], least: number): void => {
    const [first, step] = [y * width + x, dy * width + dx]
    if (!(data[first]! & bit) || data[first - step]! & bit) return
    let length = 1
    while (data[first + length * step]! & bit) length++
    if (length < least) return
    // Letters may lie against some of it.
    const contrasts = [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => {
      const along = Math.floor(length * share)
      return contrastIn(picture, {
        x: x + dx * along - 2 * dy,
        y: y + dy * along - 2 * dx,
        width: 1 + 5 * dy,
        height: 1 + 5 * dx,
      })
    })
    const contrast = contrasts.sort((a, b) => a - b)[1]!
    if (contrast <= FAINT_LINE) strongest = Math.max(strongest, contrast)
  }
  forEachPixel(component, (x, y) => {
    follow(x, y, UPRIGHT, [0, 1], letter * 1.1)
    follow(x, y, LEVEL, [1, 0], letter * 2.5)
  })
  return strongest
}

/** A `badge` is a closed outline about one line of text; a `frame` is any other box, grid or long line. */
function frameKind(box: Component, edges: Raster): 'badge' | 'frame' | undefined {
  if (box.height > TALLEST_LETTER) return 'frame'
  if (box.height > TALLEST_LETTER / 2 && (box.width > box.height * 1.1 || box.width < box.height / 8)) return 'frame'
  if (box.height < 14 || (box.width < box.height * 1.3 && box.height < TALLEST_LETTER / 4)) return undefined
  const isBorder = (y: number): boolean => {
    let found = false
    const least = Math.max(box.width * 0.5, box.width - box.height * 1.1)
    forEachStretch(edges.data, [y * edges.width + box.x, 1, box.width], LEVEL, least, () => (found = true))
    return found
  }
  const above = isBorder(box.y) || isBorder(box.y + 1)
  const below = isBorder(bottom(box) - 1) || isBorder(bottom(box) - 2)
  // A large E or Z has both borders too, but is not as wide.
  if (above && below && box.width >= box.height * 0.95) return 'badge'
  // Underlined words have a border below only.
  const hollow = box.area < box.width * 3 + box.height * 6
  return box.width > box.height * 3 && (above || (below && hollow)) ? 'frame' : undefined
}

/** What is left of a frame once its straight borders and its corners are taken away. */
function withoutBorders(frame: Component, edges: Raster, kind: 'badge' | 'frame', letter: number): Component[] {
  const { width, height, runs } = frame
  const data = new Uint8Array(width * height)
  const indexOf = (x: number, y: number): number => (y - frame.y) * width + x - frame.x
  forEachPixel(frame, (x, y) => (data[indexOf(x, y)] = edges.data[y * edges.width + x]!))
  const across = Math.min(48, width * 0.4)
  const down = Math.min(48, height * 0.75)
  for (let run = 0; run < runs.length; run += 3) {
    const first = indexOf(runs[run + 1]!, runs[run]!)
    forEachStretch(data, [first, 1, runs[run + 2]! - runs[run + 1]!], LEVEL, across, (start, end) => {
      for (let at = start; at < end; at++) data[first + at]! |= ERASED
    })
  }
  forEachPixel(frame, (x, y) => {
    const at = indexOf(x, y)
    if (!(data[at]! & UPRIGHT) || data[at - width]! & UPRIGHT) return
    let end = at
    while (data[end]! & UPRIGHT) end += width
    if ((end - at) / width >= down) for (let on = at; on < end; on += width) data[on]! |= ERASED
  })
  if (kind === 'badge') peel({ data, width, height })
  // A stroke has two edges, and is short for its box; what remains of a corner is one thin arc.
  const isCorner = (rest: Component): boolean => {
    const atSide = rest.x <= frame.x + 3 || right(rest) >= right(frame) - 3
    const atEnd = rest.y <= frame.y + 3 || bottom(rest) >= bottom(frame) - 3
    if (atSide && atEnd && rest.width < height) return true
    const slimLetter =
      !atSide && rest.width > 2 && rest.width < rest.height * 0.6 && Math.abs(rest.height - letter) < letter * 0.3
    return !slimLetter && rest.area < 2.2 * (rest.width + rest.height)
  }
  return partsWhere(frame, (x, y) => !(data[indexOf(x, y)]! & ERASED)).filter((rest) => !isCorner(rest))
}

/** Marks the outermost pixels of each row and column, which takes round ends off too. */
function peel({ data, width, height }: Raster): void {
  const inwards = (first: number, step: number, count: number, depth: number): void => {
    let skipped = 0
    while (skipped < count && !data[first + skipped * step]) skipped++
    for (let at = skipped; at < Math.min(count, skipped + depth); at++) data[first + at * step]! |= ERASED
  }
  for (let y = 0; y < height; y++) {
    inwards(y * width, 1, width, 3)
    inwards((y + 1) * width - 1, -1, width, 3)
  }
  for (let x = 0; x < width; x++) {
    inwards(x, width, height, 2)
    inwards((height - 1) * width + x, -width, height, 2)
  }
}
