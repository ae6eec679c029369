import { decode as decodeBmp } from 'bmp-ts'
import decodeIco from 'decode-ico'
import type { Sharp } from 'sharp'
import { MAX_IMAGE_PIXELS } from '../../../shared/limits.ts'
import type { ImageFile, Size } from '../types.ts'
import { identifyNative } from './native.ts'
import { formatOf } from './signature.ts'
import { asBuffer, assertPixelCount, fromRgba, type Source } from './source.ts'

const BMP_HEADER_AT = 14
const ICO_DIRECTORY_AT = 6
const ICO_ENTRY_BYTES = 16

/** A negative height means that the rows run top down. */
function bitmapSize(header: Buffer): Size {
  return { width: header.readUInt32LE(4), height: Math.abs(header.readInt32LE(8)) }
}

/** Most bitmaps leave the fourth byte at zero and mean "opaque" by it. */
function fromBitmap(bitmap: Size & { data: Uint8Array | Uint8ClampedArray }): Sharp {
  for (let at = 3; at < bitmap.data.length; at += 4) if (bitmap.data[at] !== 0) return fromRgba(bitmap)
  for (let at = 3; at < bitmap.data.length; at += 4) bitmap.data[at] = 255
  return fromRgba(bitmap)
}

export function identifyBmp(file: ImageFile): Source {
  const data = asBuffer(file.data)
  if (data.readUInt32LE(BMP_HEADER_AT) < 40) throw new Error('OS/2 bitmaps are not supported')
  const size = bitmapSize(data.subarray(BMP_HEADER_AT))
  assertPixelCount(file.name, size)
  // The decoder takes run-length data that ends early for a blank area.
  const compressed = [1, 2].includes(data.readUInt32LE(30))
  if (compressed && data.readUInt32LE(10) + data.readUInt32LE(34) > data.length) throw new Error('it ends early')
  if (size.width * size.height === 0) throw new Error('it has no pixels')
  return {
    file,
    info: { format: 'bmp', ...size, frames: 1 },
    hasAlpha: data.readUInt16LE(28) === 32,
    readableFrames: 1,
    plain: false,
    open: () =>
      Promise.resolve(fromBitmap(decodeBmp(data, { toRGBA: true, maxResolutionInMP: MAX_IMAGE_PIXELS / 1e6 }))),
  }
}

/** The entries of an icon are one picture at several sizes, so only the largest and deepest is decoded. */
export async function identifyIco(file: ImageFile): Promise<Source> {
  const data = asBuffer(file.data)
  const entries = Array.from({ length: data.readUInt16LE(4) }, (_, index) => {
    const at = ICO_DIRECTORY_AT + index * ICO_ENTRY_BYTES
    if (data.readUInt32LE(at + 12) + data.readUInt32LE(at + 8) > data.length) throw new Error('it ends early')
    const area = (data.readUInt8(at) || 256) * (data.readUInt8(at + 1) || 256)
    return { at, area, depth: data.readUInt16LE(at + 6), bytes: data.readUInt32LE(at + 8) }
  })
  const best = entries.toSorted((a, b) => b.area - a.area || b.depth - a.depth || b.bytes - a.bytes)[0]!
  const picture = data.subarray(data.readUInt32LE(best.at + 12)).subarray(0, best.bytes)
  const shape = { format: 'ico', frames: entries.length }
  if (formatOf(picture) === 'png') {
    const png = await identifyNative({ name: file.name, data: picture }, 'png')
    return { ...png, file, info: { ...png.info, ...shape }, plain: false }
  }

  // The height counts the transparency mask too.
  const stated = bitmapSize(picture)
  const size = { width: stated.width, height: stated.height >> 1 }
  assertPixelCount(file.name, size)
  const single = Buffer.from(data)
  single.writeUInt16LE(1, 4)
  data.copy(single, ICO_DIRECTORY_AT, best.at, best.at + ICO_ENTRY_BYTES)
  return {
    file,
    info: { ...shape, ...size },
    hasAlpha: true,
    readableFrames: 1,
    plain: false,
    open: () => Promise.resolve(fromBitmap(decodeIco(single)[0]!)),
  }
}
