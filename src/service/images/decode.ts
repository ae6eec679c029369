// Any supported file, told by content, to upright sRGB pixels. For worker processes only: it loads sharp.
import { readFile } from 'node:fs/promises'
import type { Box } from '../../shared/api/images.ts'
import { CompanionError, messageOf } from '../../shared/errors.ts'
import { assertImageSize } from '../../shared/limits.ts'
import { flatten } from './backdrop.ts'
import { identifyGif } from './formats/gif.ts'
import { identifyAvif, identifyHeic } from './formats/heif.ts'
import { identifyNative, identifySvg } from './formats/native.ts'
import { formatNames, formatOf, otherKindOf } from './formats/signature.ts'
import { asBuffer, type Source } from './formats/source.ts'
import { identifyBmp, identifyIco } from './formats/windows.ts'
import { clipRegion } from './geometry.ts'
import { toRaster, type Raster } from './raster.ts'
import type { ImageFile, ImageInput, Size } from './types.ts'

export interface View {
  /** In the upright original; clipped to it. */
  region?: Box
  /** What the image, or its region, is scaled to while it is decoded. */
  size?: Size
  frame?: number
}

const identifiers: Record<string, (file: ImageFile) => Source | Promise<Source>> = {
  avif: identifyAvif,
  heic: identifyHeic,
  gif: identifyGif,
  bmp: identifyBmp,
  ico: identifyIco,
  svg: identifySvg,
}

/** Reads the header alone. Refuses a file that is empty, no image, or over the limits. */
export async function identify(input: ImageInput): Promise<Source> {
  const file = 'data' in input ? input : await load(input)
  if (file.data.length === 0) throw new CompanionError('image_empty', `${file.name} is empty.`)
  assertImageSize(file.data.length, file.name)
  const data = asBuffer(file.data)
  const format = formatOf(data)
  if (!format) {
    const kind = otherKindOf(data)
    const what = kind ? `is ${kind}, not` : 'is not'
    throw new CompanionError('image_unsupported', `${file.name} ${what} an image that can be read (${formatNames}).`)
  }
  return blamingFile(file, format, async () => identifiers[format]?.(file) ?? identifyNative(file, format))
}

async function load({ name, path }: { name: string; path: string }): Promise<ImageFile> {
  try {
    return { name, data: await readFile(path) }
  } catch (cause) {
    throw new CompanionError('image_unknown', `${name} left the companion's store while it waited. Send it again.`, {
      cause,
    })
  }
}

/** RGB, or RGBA when the file has an alpha channel. Fails with `image_damaged` on a truncated file. */
export function readPixels(source: Source, { region, size, frame }: View = {}): Promise<Raster> {
  return blamingFile(source.file, source.info.format, async () => {
    const image = await source.open(frame)
    if (region) {
      const { x: left, y: top, width, height } = clipRegion(region, source.info, source.file.name)
      image.extract({ left, top, width, height })
    }
    if (size) image.resize(size.width, size.height, { fit: 'fill' })
    return toRaster(source.hasAlpha || frame ? image : image.removeAlpha())
  })
}

/** The pages of a document differ in size. */
export function readFrameSize(source: Source, frame: number): Promise<Size> {
  return blamingFile(source.file, source.info.format, async () => {
    const image = await source.open(frame)
    return (await image.metadata()).autoOrient
  })
}

/** RGB. Transparent areas get a backdrop that keeps the content visible. */
export async function readOpaque(source: Source, view?: View): ReturnType<typeof flatten> {
  return flatten(await readPixels(source, view))
}

async function blamingFile<Result>(file: ImageFile, format: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work()
  } catch (cause) {
    if (cause instanceof CompanionError) throw cause
    const detail = cause instanceof RangeError ? 'it ends early' : messageOf(cause).split('\n')[0]!.slice(0, 200)
    const message = `${file.name} is a damaged or truncated ${format.toUpperCase()} file (${detail.replace(/[\s:]+$/, '')}).`
    throw new CompanionError('image_damaged', message, { cause })
  }
}
