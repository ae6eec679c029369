import { readFrameSize, readOpaque } from './decode.ts'
import { encode } from './encode.ts'
import type { Source } from './formats/source.ts'
import { sameSize, sizeWithin, wholeOf } from './geometry.ts'
import { prepareStill, type Preparation } from './prepare.ts'
import type { Piece, PreparedImage } from './types.ts'

/** They go in one request, and some providers take no more than five pictures. */
const MAX_FRAMES = 5

/** A document gives its first pages; an animation gives frames spread from its first to its last. */
function chooseFrames({ info, readableFrames }: Source, most: number): number[] {
  const count = Math.min(readableFrames, most, MAX_FRAMES)
  const step = info.format === 'tiff' || count === 1 ? 1 : (readableFrames - 1) / (count - 1)
  return Array.from({ length: count }, (_, index) => Math.round(index * step))
}

export async function prepare(source: Source, preparation: Preparation): Promise<PreparedImage> {
  const { format, frames } = source.info
  const { limits, maxTiles } = preparation
  const chosen = chooseFrames(source, maxTiles)
  const noun = format === 'tiff' ? 'pages' : format === 'heic' ? 'pictures' : 'frames'
  if (chosen.length === 1) {
    const still = await prepareStill(source, preparation)
    // An icon's entries are sizes of one picture.
    if (frames > 1 && format !== 'ico') still.notes.push(`Only the first of ${frames} ${noun} was read.`)
    return still
  }

  const pieces: Piece[] = []
  for (const frame of chosen) {
    const original = await readFrameSize(source, frame)
    const size = sizeWithin(original, limits)
    const raster = await readOpaque(source, { frame, size })
    pieces.push({
      ...(await encode(raster, limits, sameSize(size, original) ? 'exact' : 'text')),
      region: wholeOf(original),
    })
  }
  const numbers = chosen.map((frame) => frame + 1).join(', ')
  const note = `${chosen.length} of ${frames} ${noun} were read (${numbers}).`
  return { layout: 'frames', pieces, notes: chosen.length < frames ? [note] : [] }
}
