// Finds what is drawn on a flat picture by its edges, which works for any colours, and tells letters from lines.
import type { Box } from '../../shared/api/images.ts'
import { findComponents, type Component } from './components.ts'
import { eraseStrayDots } from './dots.ts'
import { contrastIn, edgeMap, FAINTEST_EDGE } from './edges.ts'
import { TALLEST_LETTER, withoutLines } from './frames.ts'
import { quantile, sample, type Raster } from './raster.ts'
import { findRules } from './rules.ts'
import { cutTouchingLines } from './touching.ts'

export interface Marks {
  /** Letters, parts of letters, words whose letters touch, and icons. */
  blobs: Box[]
  /** Straight borders, as thin boxes. */
  rules: Box[]
  /** Photos, in which only the detector finds text. */
  photos: Box[]
}

const FAINTEST_LETTER = 32
/** The share of edges from which a large mark is a photo. */
const BUSY = 0.1

export function findMarks(picture: Raster): Marks {
  const { edges, components } = outline(picture)
  const blobs: Box[] = []
  const photos: Box[] = []
  const keep = (component: Component): void => {
    const { x, y, width, height } = component
    // An edge lies between two pixels and is noted on the first.
    const box = { x: x + 1, y: y + 1, width: Math.max(1, width - 1), height: Math.max(1, height - 1) }
    if (height > TALLEST_LETTER || (height > TALLEST_LETTER / 2 && width > height * 1.1)) {
      if (width > TALLEST_LETTER / 5 && component.area > width * height * BUSY) photos.push(box)
    } else if (!isOneEdge(component) && !isFaint(component, picture) && !isPlate(box, picture)) blobs.push(box)
  }
  const letter = Math.max(
    10,
    quantile(
      components.flatMap(({ height }) => (height > 6 && height < TALLEST_LETTER ? [height] : [])),
      0.8,
    ),
  )
  const freed = components.flatMap((component) => withoutLines(component, picture, edges, letter))
  cutTouchingLines(freed, letter).forEach(keep)
  return { blobs, rules: findRules(picture), photos }
}

function outline(picture: Raster): { edges: Raster; components: Component[] } {
  const trace = (): ReturnType<typeof outline> => {
    const edges = edgeMap(picture)
    return { edges, components: findComponents(edges).filter(({ area }) => area >= 3) }
  }
  const traced = trace()
  return eraseStrayDots(picture, traced.components) ? trace() : traced
}

/** A stroke has two edges. One alone is a part of a faint outline. */
function isOneEdge({ width, height, area }: Component): boolean {
  return Math.max(width, height) >= 12 && area < (width + height) * 1.25
}

function isFaint({ x, y, width, height }: Box, picture: Raster): boolean {
  return contrastIn(picture, { x, y, width: width + 1, height }, FAINTEST_LETTER) < FAINTEST_LETTER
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
