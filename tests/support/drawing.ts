// Pictures whose every pixel is known.
import sharp from 'sharp'

/** What a typical provider accepts. */
export const usualLimits = { minSide: 32, maxSide: 2048, maxPixels: 2048 * 2048, maxBytes: 3_500_000 }

/** Rectangles `[x, y, width, height, fill]` on a background, which may be `none`. */
export function drawing(width, height, rectangles = [], background = '#fff') {
  const shapes = [[0, 0, width, height, background], ...rectangles].map(
    ([x, y, w, h, fill]) => `<rect x="${x}" y="${y}" width="${w}" height="${h}" fill="${fill}"/>`,
  )
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">${shapes.join('')}</svg>`
  const image = sharp(Buffer.from(svg))
  return background === 'none' ? image : image.removeAlpha()
}

export async function pixelsOf(data) {
  const { data: bytes, info } = await sharp(data)
    .toColourspace('srgb')
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true })
  const at = (x, y) => [...bytes.subarray((y * info.width + x) * 3, (y * info.width + x) * 3 + 3)]
  return { bytes, width: info.width, height: info.height, at }
}

export const colourDistance = (a, b) => Math.max(...a.map((value, channel) => Math.abs(value - b[channel])))

/**
 * Lines of made-up words: strokes, with a colour for each word that is its number. Counting colours in a tile
 * then tells exactly which words it holds, and whether whole. A pane is `{ left, right, top, pitch }`.
 */
export async function wordPage(width, height, panes, letterHeight = 11) {
  const data = Buffer.alloc(width * height * 3, 255)
  const words = []
  let seed = 7
  const random = (below) => (seed = (seed * 48_271) % 2_147_483_647) % below
  for (const [pane, { left, right, top, pitch }] of panes.entries()) {
    for (let y = top; y + letterHeight < height; y += pitch) {
      for (
        let x = left, length = 24 + 4 * random(10);
        x + length < right;
        x += length + 8, length = 24 + 4 * random(10)
      ) {
        const colour = Buffer.from([words.length >> 10, (words.length >> 5) & 31, words.length & 31])
        for (let row = y; row < y + letterHeight; row++) {
          // Strokes stand at a slant, so that no column of a word is blank.
          for (let column = x + (row % 4); column < x + length; column += 4)
            colour.copy(data, (row * width + column) * 3)
        }
        words.push({ line: `${pane}/${y}`, pixels: (length / 4) * letterHeight })
      }
    }
  }
  const png = await sharp(data, { raw: { width, height, channels: 3 } })
    .png({ compressionLevel: 1 })
    .toBuffer()
  return { file: { name: 'page.png', data: png }, words }
}

/** The pixels of each word of a `wordPage` that a picture holds, by the word's number. */
export async function wordsIn(picture) {
  const { bytes } = await pixelsOf(picture)
  const counts = new Map()
  for (let at = 0; at < bytes.length; at += 3) {
    if (bytes[at] === 255) continue
    const word = (bytes[at] << 10) | (bytes[at + 1] << 5) | bytes[at + 2]
    counts.set(word, (counts.get(word) ?? 0) + 1)
  }
  return counts
}
