// Clears a whiteboard's dot grid or a scan's speckles, each of which would be read as punctuation.
import type { Box } from '../../shared/api/images.ts'
import { contrastIn } from './edges.ts'
import { bottom, overlapX, overlapY, right, type Raster } from './raster.ts'
import { Rows } from './rows.ts'

/** Text has fewer dots than letters, and a row of leaders has fewer than this. */
const LEAST_DOTS = 1500
const LARGEST_DOT = 7

const isDot = ({ width, height }: Box): boolean => width <= LARGEST_DOT && height <= LARGEST_DOT

/** Paints over the stray dots among `marks` if the picture is strewn with them, and says whether it was. */
export function eraseStrayDots(picture: Raster, marks: Box[]): boolean {
  const dots = marks.filter(isDot)
  if (dots.length < Math.max(LEAST_DOTS, marks.length * 0.6)) return false
  const letters = new Rows(marks.filter(({ height }) => height > LARGEST_DOT + 1 && height < picture.height / 4))
  const contrastOf = (box: Box): number => contrastIn(picture, { ...box, width: box.width + 1, height: box.height + 1 })
  const isPunctuation = (dot: Box): boolean =>
    letters
      .near(dot, LARGEST_DOT)
      .some(
        (letter) =>
          overlapX(letter, dot) > -letter.height * 0.6 &&
          overlapY(letter, dot) > -letter.height * 0.3 &&
          contrastOf(dot) > contrastOf(letter) * 0.65,
      )
  const { data, width } = picture
  for (const dot of dots.filter((some) => !isPunctuation(some))) {
    // A mark starts one pixel before its ink.
    const paper = data[dot.y * width + dot.x]!
    for (let y = dot.y; y < bottom(dot); y++) data.fill(paper, y * width + dot.x, y * width + right(dot))
  }
  return true
}
