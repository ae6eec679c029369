// Asking a model where something is, and reading its answer.
import type { Box } from '../../shared/api/images.ts'
import type { Match } from '../../shared/api/pixels.ts'
import type { Size } from '../images/types.ts'

/** These count pixels of the picture, once its sides are rounded to their patch size, whatever they are asked. */
const COUNTS_PIXELS = /qwen-?2[._-]5-?vl/i
const PATCH = 28
const PUTS_Y_FIRST = /gemini|gemma/i
const TRAINED_ON_BOXES = /qwen|glm|gemini/i

const NUMBER = String.raw`(-?\d{1,6}(?:\.\d{1,20})?)`
/** Four numbers in any of the bracket styles that models use, such as `[1, 2, 3, 4]` and `(1,2),(3,4)`. */
const CORNERS = new RegExp(
  String.raw`[[(<>]\s{0,40}${Array.from({ length: 4 }, () => NUMBER).join(String.raw`[\s,()[\]]{1,40}`)}\s{0,40}[\])<>]`,
  'g',
)

export function groundingQuestion(target: string): string {
  return [
    `Find this in the picture: ${JSON.stringify(target)}.`,
    'Reply with JSON alone, best match first: [{"bbox_2d": [x1, y1, x2, y2], "label": "a few words"}].',
    'Coordinates run from 0 to 1000 across the width and the height, from the top left corner.',
    'If your own format is "box_2d": [ymin, xmin, ymax, xmax], use that key and that order instead.',
    'Reply [] if it is not there.',
  ].join('\n')
}

export const isTrainedOnBoxes = (model: string): boolean => TRAINED_ON_BOXES.test(model)

/** What the numbers run up to, across and down. */
function rangeOf(numbers: number[], model: string, sent: Size): Size {
  const largest = Math.max(...numbers)
  if (largest <= 1 && !numbers.every(Number.isInteger)) return { width: 1, height: 1 }
  const toPatches = (side: number): number => Math.max(1, Math.round(side / PATCH)) * PATCH
  if (COUNTS_PIXELS.test(model)) return { width: toPatches(sent.width), height: toPatches(sent.height) }
  // A model that runs a little over the edge still counts to 1000.
  return largest > 1020 ? sent : { width: 1000, height: 1000 }
}

function span(a: number, b: number, range: number, start: number, length: number): [number, number] {
  const place = (value: number): number => Math.round(Math.min(1, Math.max(0, value / range)) * length)
  return [start + place(Math.min(a, b)), place(Math.max(a, b)) - place(Math.min(a, b))]
}

/** The boxes of an answer about `sent`, a picture that shows `region` of the original, in the original's pixels. */
export function readBoxes(answer: string, model: string, sent: Size & { region: Box }, target: string): Match[] {
  const entries = answer.split('}').flatMap((entry) => [...entry.matchAll(CORNERS)].map((found) => ({ entry, found })))
  const numbersOf = (found: RegExpExecArray): number[] => found.slice(1).map(Number)
  const range = rangeOf(
    entries.slice(0, 100).flatMap(({ found }) => numbersOf(found)),
    model,
    sent,
  )
  return entries.flatMap(({ entry, found }) => {
    const yFirst = /\bbox_2d/.test(entry) || (PUTS_Y_FIRST.test(model) && !entry.includes('bbox_2d'))
    const [a, b, c, d] = numbersOf(found) as [number, number, number, number]
    const [x1, y1, x2, y2] = yFirst ? [b, a, d, c] : [a, b, c, d]
    const [x, width] = span(x1, x2, range.width, sent.region.x, sent.region.width)
    const [y, height] = span(y1, y2, range.height, sent.region.y, sent.region.height)
    const label = /"label"\s*:\s*"([^"\n]{1,200})"/.exec(entry)?.[1] ?? target
    return width > 0 && height > 0 ? [{ box: { x, y, width, height }, label }] : []
  })
}
