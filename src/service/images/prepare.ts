// A file to the pictures that a provider gets.
import type { Box } from '../../shared/api/images.ts'
import { readOpaque } from './decode.ts'
import { encode, jpegSteps, MAX_LOSSLESS_BYTES, resize, type Fidelity } from './encode.ts'
import { stripJpeg } from './formats/jpeg-segments.ts'
import { stripPng } from './formats/png-chunks.ts'
import { asBuffer, isLossy, type Source } from './formats/source.ts'
import { largestScale, sameSize, scaleSize, sizeWithin, wholeOf } from './geometry.ts'
import { isStrip, LEGIBLE_TEXT, planSize, STRIP_RATIO } from './plan.ts'
import { measureText } from './text-size.ts'
import { cutTiles } from './tiles.ts'
import type { EncodedImage, ImageLimits, PreparedImage, Size } from './types.ts'

export interface Preparation {
  limits: ImageLimits
  maxTiles: number
  /** For finding things: small text is no reason to cut. */
  overview?: boolean
}

/** Models see no more in a photo past this. */
const PHOTO_SIDE = 1568
/** sharp skips detail while it decodes only from a third of the size down, which halves the work on a 12 MP photo. */
const LEAST_PHOTO_SIDE = 1320
/** How far the picture of a high-density screen shrinks to fit, with its text as a rule still legible. */
const DENSE_SCALE = { least: 0.4, most: 0.8 }
/** A small drawing is drawn larger, which costs it nothing. */
const DRAWING_SIDE = 768
/** Bounds memory: a larger picture is shrunk as it is decoded, and a longer strip is decoded in part. */
const WORKING_BREADTH = 4400
const WORKING_PIXELS = STRIP_RATIO * WORKING_BREADTH ** 2

const CRAMPED =
  'The image was shrunk to keep within the cap on tiles, so small text may be misread. Crop it to read that.'

function asWhole({ info }: Source, image: EncodedImage, notes: string[] = []): PreparedImage {
  return { layout: 'whole', pieces: [{ ...image, region: wholeOf(info) }], notes }
}

/** The file's own compressed pixels, which spares an encoding and its loss. They must have been decoded without fault. */
function passThrough({ file, info, plain }: Source, limits: ImageLimits): EncodedImage | undefined {
  const { format, width, height } = info
  if (!plain || (format !== 'png' && format !== 'jpeg') || !sameSize(info, sizeWithin(info, limits))) return undefined
  const data = (format === 'png' ? stripPng : stripJpeg)(asBuffer(file.data))
  const small = data && data.length <= Math.min(limits.maxBytes, MAX_LOSSLESS_BYTES)
  return small ? { data, mediaType: `image/${format}`, width, height } : undefined
}

/** Decoding a JPEG straight to a smaller size is several times quicker, and enough unless it shows text. */
async function asLargePhoto(source: Source, { limits, overview }: Preparation): Promise<PreparedImage | undefined> {
  const { info } = source
  if (info.format !== 'jpeg' || isStrip(info) || largestScale(info, limits) >= 1) return undefined
  const third = Math.floor(Math.max(info.width, info.height) / 3) - 1
  const side = third >= LEAST_PHOTO_SIDE ? Math.min(third, PHOTO_SIDE) : PHOTO_SIDE
  const size = sizeWithin(info, { ...limits, maxSide: Math.min(limits.maxSide, side) })
  const raster = await readOpaque(source, { size })
  return !overview && measureText(raster) ? undefined : asWhole(source, await encode(raster, limits, 'photo'))
}

/** A screenshot of a high-density screen, scaled as it is decoded. Text that proves small needs the full pixels after all. */
async function asLargeScreenshot(source: Source, { limits }: Preparation): Promise<PreparedImage | undefined> {
  const { info } = source
  const scale = largestScale(info, limits)
  if (isLossy(source) || isStrip(info) || scale > DENSE_SCALE.most || scale < DENSE_SCALE.least) return undefined
  const raster = await readOpaque(source, { size: sizeWithin(info, limits) })
  // Scaling smears a line by up to a pixel.
  return (measureText(raster) ?? 0) > LEGIBLE_TEXT ? asWhole(source, await encode(raster, limits, 'text')) : undefined
}

/** A PNG that is large and holds more bytes a pixel than a JPEG would is not worth encoding as one again. */
function suitsPng(source: Source): boolean {
  const { format, width, height } = source.info
  const most = Math.max(MAX_LOSSLESS_BYTES, width * height * jpegSteps.text.bytesPerPixel)
  return !isLossy(source) && (format !== 'png' || source.file.data.length <= most)
}

/** The part that is decoded, and at what size. */
function workingView(info: Size): { region: Box; size: Size } {
  const breadth = Math.min(info.width, info.height)
  const scale = Math.min(1, WORKING_BREADTH / breadth)
  const length = Math.ceil(WORKING_PIXELS / (breadth * scale * scale))
  const region = wholeOf({ width: Math.min(info.width, length), height: Math.min(info.height, length) })
  return { region, size: scaleSize(region, scale) }
}

export async function prepareStill(source: Source, preparation: Preparation): Promise<PreparedImage> {
  const { limits, maxTiles, overview } = preparation
  const { info } = source
  const drawingScale = DRAWING_SIDE / Math.max(info.width, info.height)
  if (info.format === 'svg' && drawingScale > 1) {
    const size = sizeWithin(scaleSize(info, drawingScale), limits)
    return asWhole(source, await encode(await readOpaque(source, { size }), limits, 'exact'))
  }
  const shrunkAtOnce = (await asLargePhoto(source, preparation)) ?? (await asLargeScreenshot(source, preparation))
  if (shrunkAtOnce) return shrunkAtOnce

  const view = workingView(info)
  const partial = !sameSize(view.region, info)
  const raster = await readOpaque(source, { size: view.size, region: partial ? view.region : undefined })
  const unchanged = raster.hadTransparency ? undefined : passThrough(source, limits)
  if (unchanged) return asWhole(source, unchanged)

  const textHeight = measureText(raster)
  const { scale, tile, cramped } = planSize(raster, overview ? undefined : textHeight, limits, maxTiles)
  const notes = cramped ? [CRAMPED] : []
  const isPhoto = isLossy(source) && textHeight === undefined
  const fidelity: Fidelity = isPhoto ? 'photo' : scale === 1 && suitsPng(source) ? 'exact' : 'text'
  const shrunk =
    isPhoto && !tile && scale < 1 ? Math.min(scale, PHOTO_SIDE / Math.max(raster.width, raster.height)) : scale
  const scaled = await resize(raster, scaleSize(raster, shrunk))
  if (!tile && !partial) return asWhole(source, await encode(scaled, limits, fidelity), notes)

  const along = info.height >= info.width ? 'y' : 'x'
  const { tiles, restAt } = cutTiles(scaled, { along, most: tile ?? scaled, maxTiles, hasText: !!textHeight })
  const toX = (x: number): number => Math.round((x * view.region.width) / scaled.width)
  const toY = (y: number): number => Math.round((y * view.region.height) / scaled.height)
  const pieces = await Promise.all(
    tiles.map(async (part) => {
      const [x, y] = [toX(part.x), toY(part.y)]
      const region = { x, y, width: toX(part.x + part.width) - x, height: toY(part.y + part.height) - y }
      return { ...(await encode(part, limits, fidelity)), region }
    }),
  )
  if (textHeight && pieces.some(({ region }) => region.x > 0)) {
    notes.push('The image was also cut from top to bottom, so a long line may go on in the part to its right.')
  }
  if (restAt === undefined && !partial) return { layout: 'tiles', pieces, notes }
  const [x, y] = along === 'x' ? [toX(restAt ?? scaled.width), 0] : [0, toY(restAt ?? scaled.height)]
  return { layout: 'tiles', pieces, notes, rest: { x, y, width: info.width - x, height: info.height - y } }
}
