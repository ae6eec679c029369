import { sameSize, scaleSize, sizeWithin } from './geometry.ts'
import { toRaster, toSharp, type Raster } from './raster.ts'
import type { EncodedImage, ImageLimits, Size } from './types.ts'

/** `exact`: lossless while that stays small. `text`: sharp edges and full colour. `photo`: few bytes. */
export type Fidelity = 'exact' | 'text' | 'photo'

/** Past this, a JPEG that reads as well uploads much sooner. */
export const MAX_LOSSLESS_BYTES = 1_000_000

/** Each step is tried until one is within the bytes a pixel; the last is taken at any size. */
export const jpegSteps = {
  text: { qualities: [88, 78], bytesPerPixel: 0.3, chromaSubsampling: '4:4:4' },
  photo: { qualities: [75, 60], bytesPerPixel: 0.11, chromaSubsampling: '4:2:0' },
}
/** Too small to be worth a lower quality. */
const SMALL_BYTES = 150_000

export async function resize(raster: Raster, size: Size): Promise<Raster> {
  return sameSize(raster, size) ? raster : toRaster(toSharp(raster).resize(size.width, size.height, { fit: 'fill' }))
}

/** Opaque pixels as a PNG or JPEG within the limits. */
export async function encode(pixels: Raster, limits: ImageLimits, fidelity: Fidelity): Promise<EncodedImage> {
  const raster = await resize(pixels, sizeWithin(pixels, limits))
  const { width, height } = raster
  if (fidelity === 'exact') {
    const data = await toSharp(raster).png({ compressionLevel: 3 }).toBuffer()
    if (data.length <= Math.min(limits.maxBytes, MAX_LOSSLESS_BYTES)) {
      return { data, mediaType: 'image/png', width, height }
    }
  }
  const { qualities, bytesPerPixel, chromaSubsampling } = jpegSteps[fidelity === 'photo' ? 'photo' : 'text']
  const budget = Math.min(limits.maxBytes, Math.max(SMALL_BYTES, width * height * bytesPerPixel))
  let data: Uint8Array = new Uint8Array()
  for (const quality of qualities) {
    // Optimised tables save a few percent of the bytes and triple the time.
    data = await toSharp(raster).jpeg({ quality, chromaSubsampling, optimiseCoding: false }).toBuffer()
    if (data.length <= budget) break
  }
  const smaller = sizeWithin(scaleSize(raster, 0.9 * Math.sqrt(limits.maxBytes / data.length)), limits)
  if (data.length <= limits.maxBytes || sameSize(smaller, raster))
    return { data, mediaType: 'image/jpeg', width, height }
  return encode(await resize(raster, smaller), limits, fidelity === 'photo' ? 'photo' : 'text')
}
