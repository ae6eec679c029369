import sharp from 'sharp'
import type { ImageFile } from '../types.ts'
import { identifyNative } from './native.ts'
import { tagPng } from './png-chunks.ts'
import { asBuffer, assertPixelCount, fromRgba, inputOptions, type Source } from './source.ts'

const BRAND_AT = 8

/** libheif fills in what a truncated file lacks, so the lengths of its boxes are checked first. */
function assertWhole(data: Buffer): void {
  for (let at = 0; at + 16 <= data.length;) {
    const stated = data.readUInt32BE(at)
    const length = stated === 1 ? Number(data.readBigUInt64BE(at + 8)) : stated
    // Phones append data of their own after the last box.
    if (length < 8) return
    if (at + length > data.length && data.toString('latin1', at + 4, at + 8) === 'mdat')
      throw new Error('it ends early')
    at += length
  }
}

/** libvips refuses the brand of an animated AVIF, but reads the still image that such a file also holds. */
export async function identifyAvif(file: ImageFile): Promise<Source> {
  if (asBuffer(file.data).toString('latin1', BRAND_AT, BRAND_AT + 4) !== 'avis') return identifyNative(file, 'avif')
  const data = Buffer.from(file.data)
  data.write('avif', BRAND_AT, 'latin1')
  const still = await identifyNative({ name: file.name, data }, 'avif')
  const sampleTable = data.indexOf('stsz', data.indexOf('moov'))
  const frames = sampleTable < 0 ? 1 : Math.max(1, data.readUInt32BE(sampleTable + 12))
  return { ...still, info: { ...still.info, frames }, readableFrames: 1 }
}

/** libvips reads a HEIC's header but has no HEVC decoder. libheif applies the rotation. */
export async function identifyHeic(file: ImageFile): Promise<Source> {
  assertWhole(asBuffer(file.data))
  const source = await identifyNative(file, 'heic')
  const { icc, pagePrimary = 0 } = await sharp(file.data, inputOptions).metadata()
  return {
    ...source,
    readableFrames: 1,
    async open() {
      const { default: heic } = await import('heic-decode')
      const images = await heic.all({ buffer: file.data })
      try {
        const primary = images[pagePrimary]
        if (!primary) throw new Error('it holds no picture')
        assertPixelCount(file.name, primary)
        const rgba = fromRgba(await primary.decode())
        const image = source.hasAlpha ? rgba : rgba.removeAlpha()
        return icc ? sharp(tagPng(await image.png({ compressionLevel: 0 }).toBuffer(), icc), inputOptions) : image
      } finally {
        images.dispose()
      }
    },
  }
}
