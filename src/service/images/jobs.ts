import type { ImageInfo } from '../../shared/api/images.ts'
import { colors } from '../pixels/colors.ts'
import { compare } from '../pixels/compare.ts'
import { blackOut, crop } from '../pixels/cut.ts'
import { identify } from './decode.ts'
import { prepare } from './frames.ts'
import { prepareStill } from './prepare.ts'
import { render } from './render.ts'
import type { EncodedImage, ImageFile, ImageInput, ImageLimits, PreparedImage } from './types.ts'

interface Sizing {
  file: ImageInput
  limits: ImageLimits
}
type Tiling = Sizing & { maxTiles: number }

/** What the image worker offers. */
export const jobs = {
  inspect: async (file: ImageFile): Promise<ImageInfo> => (await identify(file)).info,
  prepare: async ({ file, ...options }: Tiling): Promise<PreparedImage> => prepare(await identify(file), options),
  /** The first frame, cut only if it is a long strip. */
  overview: async ({ file, ...options }: Tiling): Promise<PreparedImage> =>
    prepareStill(await identify(file), { ...options, overview: true }),
  render: async ({ file, limits }: Sizing): Promise<EncodedImage> => render(await identify(file), limits),
  crop,
  blackOut,
  compare,
  colors,
}
