import type { ImageInfo } from '../../shared/api/images.ts'
import { colors } from '../pixels/colors.ts'
import { compare } from '../pixels/compare.ts'
import { blackOut, crop } from '../pixels/cut.ts'
import { identify } from './decode.ts'
import { wholeOf } from './geometry.ts'
import { render } from './render.ts'
import type { EncodedImage, ImageFile, ImageLimits, PreparedImage } from './types.ts'

interface Sizing {
  file: ImageFile
  limits: ImageLimits
}

async function prepare({ file, limits }: Sizing & { maxTiles: number }): Promise<PreparedImage> {
  const source = await identify(file)
  return { layout: 'whole', pieces: [{ ...(await render(source, limits)), region: wholeOf(source.info) }], notes: [] }
}

export const jobs = {
  inspect: async (file: ImageFile): Promise<ImageInfo> => (await identify(file)).info,
  prepare,
  overview: prepare,
  crop,
  blackOut,
  compare,
  colors,
  render: async ({ file, limits }: Sizing): Promise<EncodedImage> => render(await identify(file), limits),
}
