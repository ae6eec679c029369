// New images made from a file. Runs in the image worker.
import type { Box } from '../../shared/api/images.ts'
import { CompanionError } from '../../shared/errors.ts'
import { identify, readOpaque, readPixels } from '../images/decode.ts'
import { isLossy, type Source } from '../images/formats/source.ts'
import { clipRegion, scaleSize, wholeOf } from '../images/geometry.ts'
import { toSharp, type Raster } from '../images/raster.ts'
import type { ImageFile, ImageInput } from '../images/types.ts'

const MAX_ZOOMED_PIXELS = 40_000_000
/** A larger part of a photo would make a PNG many times the size of the photo. */
const MAX_LOSSLESS_PHOTO_PIXELS = 4_000_000

async function toFile(source: Source, raster: Raster, suffix: string): Promise<ImageFile> {
  const stem = `${source.file.name.replace(/\.\w{2,4}$/, '')}-${suffix}`
  const image = toSharp(raster)
  return isLossy(source) && raster.channels === 3 && raster.width * raster.height > MAX_LOSSLESS_PHOTO_PIXELS
    ? { name: `${stem}.jpg`, data: await image.jpeg({ quality: 92, chromaSubsampling: '4:4:4' }).toBuffer() }
    : { name: `${stem}.png`, data: await image.png({ compressionLevel: 3 }).toBuffer() }
}

export async function crop(job: {
  file: ImageInput
  region?: Box
  zoom: number
}): Promise<{ file: ImageFile; region: Box }> {
  const source = await identify(job.file)
  const region = clipRegion(job.region ?? wholeOf(source.info), source.info, job.file.name)
  const size = scaleSize(region, job.zoom)
  if (job.zoom > 1 && size.width * size.height > MAX_ZOOMED_PIXELS) {
    throw new CompanionError(
      'image_too_large',
      `That zoom gives ${size.width}x${size.height} pixels, over the limit of ${MAX_ZOOMED_PIXELS / 1e6} megapixels. Choose a smaller region.`,
    )
  }
  const raster = await readPixels(source, { region: job.region, size })
  return { file: await toFile(source, raster, 'crop'), region }
}

/** The result is made of visible pixels alone: no metadata, no other frame, nothing under transparency. */
export async function blackOut({ file, boxes }: { file: ImageFile; boxes: Box[] }): Promise<ImageFile> {
  const source = await identify(file)
  const regions = boxes.map((box) => clipRegion(box, source.info, file.name))
  const raster = await readOpaque(source)
  for (const { x, y, width, height } of regions) {
    for (let row = y; row < y + height; row++) {
      const start = (row * raster.width + x) * 3
      raster.data.fill(0, start, start + width * 3)
    }
  }
  return toFile(source, raster, 'reviewed')
}
