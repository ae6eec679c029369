import sharp, { type SharpOptions } from 'sharp'
import type { ImageFile } from '../types.ts'
import { isSrgbProfile } from './icc.ts'
import { countPngFrames } from './png-chunks.ts'
import { asBuffer, assertPixelCount, inputOptions, type Source } from './source.ts'

/** Reads the header alone. The limit is checked here, where the refusal can name the size. */
export async function identifyNative(file: ImageFile, format: string, options: SharpOptions = {}): Promise<Source> {
  const header = await sharp(file.data, { ...inputOptions, ...options, limitInputPixels: false }).metadata()
  const { autoOrient: size, pages = 1, orientation = 1 } = header
  assertPixelCount(file.name, size)
  const frames = format === 'png' ? countPngFrames(asBuffer(file.data)) : pages
  const ignoreIcc = pages === 1 && header.icc !== undefined && isSrgbProfile(header.icc)
  return {
    file,
    info: { format, ...size, frames },
    hasAlpha: header.hasAlpha,
    readableFrames: pages,
    plain:
      orientation === 1 &&
      (!header.icc || ignoreIcc) &&
      header.depth === 'uchar' &&
      ['srgb', 'b-w'].includes(header.space),
    open: (frame) =>
      Promise.resolve(sharp(file.data, { ...inputOptions, ...options, ignoreIcc, ...(frame && { page: frame }) })),
  }
}

/** libvips applies the density twice to lengths such as mm, so this one gives a browser's 96 dpi. */
const PHYSICAL_DENSITY = Math.sqrt(72 * 96)

/** Given as bytes, an SVG has no base address, so librsvg loads nothing but `data:` URLs. */
export async function identifySvg(file: ImageFile): Promise<Source> {
  const source = await identifyNative(file, 'svg')
  const doubled = await sharp(file.data, { density: 144, limitInputPixels: false }).metadata()
  const physical = doubled.width > source.info.width * 3
  return physical ? identifyNative(file, 'svg', { density: PHYSICAL_DENSITY }) : source
}
