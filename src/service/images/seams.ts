// Where to cut a picture so that no letter is cut.
import { lumaAt, type Raster } from './raster.ts'

/** A raster seen along the axis that is being divided: a cut is at one `position` and runs across all `lanes`. */
export interface Axis {
  data: Buffer
  length: number
  lanes: number
  positionStride: number
  laneStride: number
  /** How far a seam keeps from ink: enough to tell a space from the gap between letters, or to stay in a tight gap between lines. */
  seamClearance: number
}

export function axisOf({ data, width, height, channels }: Raster, along: 'x' | 'y'): Axis {
  const row = width * channels
  return along === 'y'
    ? { data, length: height, lanes: width, positionStride: row, laneStride: channels, seamClearance: 1 }
    : { data, length: width, lanes: height, positionStride: channels, laneStride: row, seamClearance: 3 }
}

const NOISE = 14
/** Ink this near counts against a cut, so a wide gap beats the one inside "=" or under the dot of an "i". */
const CLEARANCE = 6
const COST_OF_DISTANCE = 0.004
/** How far a seam may stray from its straight cut. */
export const SEAM_REACH = 48
const COST_OF_STRAYING = 6

/** The change of brightness from the lane before. A border along the cut has none, and one across it is the same everywhere. */
function inkAt({ data, positionStride, laneStride }: Axis, position: number, lane: number): number {
  const at = position * positionStride + lane * laneStride
  const step = Math.abs(lumaAt(data, at) - lumaAt(data, at - laneStride))
  return step > NOISE ? step : 0
}

/** The ink at each entry, plus a share of that near it. */
function spread(ink: Float32Array, clearance: number): Float32Array {
  const near = new Float32Array(ink.length)
  for (let at = 0; at < ink.length; at++) {
    if (ink[at] === 0) continue
    for (let to = Math.max(0, at - clearance); to <= Math.min(ink.length - 1, at + clearance); to++) {
      near[to]! += ink[at]! / (1 << Math.abs(to - at))
    }
  }
  return near
}

/** The emptiest straight cut from `earliest` to `latest`; of equally empty ones, the latest. */
export function findGap(axis: Axis, earliest: number, latest: number): number {
  const from = Math.max(0, earliest - CLEARANCE)
  const ink = new Float32Array(Math.min(axis.length, latest + CLEARANCE + 1) - from)
  for (let index = 0; index < ink.length; index++) {
    let sum = 0
    for (let lane = 1; lane < axis.lanes; lane++) sum += inkAt(axis, from + index, lane)
    ink[index] = sum
  }
  // On a log scale, a lone brace weighs nearly as much as a full line.
  const costs = spread(ink.map(Math.log1p), CLEARANCE)
  const cost = (position: number): number => costs[position - from]! + (latest - position) * COST_OF_DISTANCE
  let best = latest
  for (let position = latest; position >= earliest; position--) if (cost(position) < cost(best)) best = position
  return best
}

function isClear(axis: Axis, gap: number): boolean {
  const last = Math.min(axis.length - 1, gap + axis.seamClearance)
  for (let position = Math.max(0, gap - axis.seamClearance); position <= last; position++) {
    for (let lane = 1; lane < axis.lanes; lane++) if (inkAt(axis, position, lane) > 0) return false
  }
  return true
}

/**
 * A position for each lane: the cheapest path near `gap`. It is straight where the gap is clear, and otherwise winds
 * between the words of long lines, or between the lines of panes that are out of step.
 */
export function findSeam(axis: Axis, gap: number): Int32Array {
  const seam = new Int32Array(axis.lanes).fill(gap)
  if (isClear(axis, gap)) return seam
  const from = Math.max(1, gap - SEAM_REACH)
  const span = Math.min(axis.length - 1, gap + SEAM_REACH) - from + 1
  const totals = Float64Array.from({ length: span }, (_, index) => Math.abs(from + index - gap) * COST_OF_STRAYING)
  const cameFrom = new Uint8Array(axis.lanes * span)
  const ink = new Float32Array(span)
  for (let lane = 1; lane < axis.lanes; lane++) {
    const origins = cameFrom.subarray(lane * span)
    for (let index = 0; index < span; index++) ink[index] = inkAt(axis, from + index, lane)
    const costs = spread(ink, axis.seamClearance)
    for (let index = 0; index < span; index++) {
      totals[index]! += costs[index]!
      origins[index] = index
    }
    const stray = (to: number, beside: number): void => {
      const { data, positionStride, laneStride } = axis
      const at = (from + to) * positionStride + lane * laneStride
      const crossed = Math.abs(lumaAt(data, at) - lumaAt(data, at + (beside - to) * positionStride))
      const total = totals[beside]! + COST_OF_STRAYING + costs[to]! + crossed
      if (total >= totals[to]!) return
      totals[to] = total
      origins[to] = origins[beside]!
    }
    for (let index = 1; index < span; index++) stray(index, index - 1)
    for (let index = span - 2; index >= 0; index--) stray(index, index + 1)
  }
  for (let lane = axis.lanes - 1, index = totals.indexOf(Math.min(...totals)); lane >= 0; lane--) {
    seam[lane] = from + index
    index = cameFrom[lane * span + index]!
  }
  return seam
}
