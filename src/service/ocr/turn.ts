// Pictures that lie on their side or upside down. Turns are quarter turns, clockwise.
import type { OcrLine } from '../../shared/api/ocr.ts'
import type { Size } from '../images/types.ts'
import { bottom, right, type Raster } from './raster.ts'

export function turnBack(picture: Raster, turns: number): Raster {
  if (turns === 0) return picture
  const { data, width, height } = picture
  const turned = new Uint8Array(data.length)
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) turned[(width - 1 - x) * height + y] = data[y * width + x]!
  }
  return turnBack({ data: turned, width: height, height: width }, turns - 1)
}

/** Where a line of the upright picture lies in the turned one. On its side, each word takes up all of its columns. */
export function turnLine(line: OcrLine, upright: Size, turns: number): OcrLine {
  const { x, y, width, height } = line.box
  const [fromRight, fromBottom] = [upright.width - right(line.box), upright.height - bottom(line.box)]
  if (turns === 2) {
    const words = line.words.map((word) => ({ ...word, x: upright.width - word.x - word.width }))
    return { ...line, words, box: { x: fromRight, y: fromBottom, width, height } }
  }
  const box = { x: turns === 1 ? fromBottom : y, y: turns === 1 ? x : fromRight, width: height, height: width }
  return { ...line, box, words: line.words.map(({ text }) => ({ text, x: box.x, width: box.width })) }
}
