import { existsSync } from 'node:fs'
import path from 'node:path'
import sharp from 'sharp'

/** Public test files live beside the checkout; suites that read them skip when they are absent. */
export const sharedData = path.resolve(import.meta.dirname, '../../../shared/data')
export const hasSharedData = existsSync(sharedData)

/** A PNG with the given lines, dark on white. */
export function textPicture(lines, { width = 640, height = 40 + 40 * lines.length } = {}) {
  const rows = lines.map((line, index) => {
    const text = line.replaceAll('&', '&amp;').replaceAll('<', '&lt;')
    return `<text x="20" y="${45 + 40 * index}" font-family="DejaVu Sans, Arial, Noto Sans CJK SC" font-size="22">${text}</text>`
  })
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><rect width="100%" height="100%" fill="#fff"/>${rows.join('')}</svg>`
  return sharp(Buffer.from(svg)).png().toBuffer()
}
