import type { OcrResult } from '../../shared/api/ocr.ts'
import { wholeOf } from '../images/geometry.ts'
import { composePane, doubtsOf } from './compose.ts'
import { isFlat } from './marks.ts'
import { splitPanes } from './panes.ts'
import type { Raster } from './raster.ts'
import { readPhoto } from './read-photo.ts'
import { readScreenshot, type Found } from './read-screenshot.ts'
import { turnBack, turnLine } from './turn.ts'

export async function readPage(picture: Raster): Promise<OcrResult> {
  const found = await findPieces(picture)
  const lengthAt = (turns: number): number =>
    found.pieces.reduce((sum, piece) => sum + ((piece.turns ?? 0) === turns ? piece.glyphs.length : 0), 0)
  const turns = [1, 2, 3].find((some) => lengthAt(some) > 2 * lengthAt(0))
  if (!turns) return composePage(found)
  // Rows and panes can only be told on an upright page.
  const upright = turnBack(picture, turns)
  const page = composePage(await findPieces(upright))
  return { ...page, lines: page.lines.map((line) => turnLine(line, upright, turns)) }
}

async function findPieces(picture: Raster): Promise<Found> {
  return isFlat(picture) ? readScreenshot(picture) : { pieces: await readPhoto(picture, wholeOf(picture)), rules: [] }
}

function composePage({ pieces, rules }: Found): OcrResult {
  const panes = splitPanes(pieces, rules)
  const composed = panes.map(composePane)
  return {
    text: composed.map(({ text }) => text).join('\n\n'),
    lines: composed.flatMap(({ lines }) => lines),
    doubtful: [...new Set(panes.flat().flatMap(doubtsOf))],
  }
}
