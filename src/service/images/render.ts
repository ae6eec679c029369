import { readOpaque } from './decode.ts'
import { encode } from './encode.ts'
import type { Source } from './formats/source.ts'
import { sameSize, sizeWithin } from './geometry.ts'
import type { EncodedImage, ImageLimits } from './types.ts'

/** One picture of a whole frame, within the limits. */
export async function render(source: Source, limits: ImageLimits): Promise<EncodedImage> {
  const size = sizeWithin(source.info, limits)
  return encode(await readOpaque(source, { size }), limits, sameSize(size, source.info) ? 'exact' : 'text')
}
