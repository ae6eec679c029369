// Draws every icon in resources/: a speech bubble around a picture, which the tray swaps for its state.
import { mkdir, writeFile } from 'node:fs/promises'
import path from 'node:path'
import sharp from 'sharp'

// All shapes lie on a 16-unit grid, so they stay crisp at the smallest size.
const bubble =
  '<path d="M4.75 2.25h6.5a3 3 0 0 1 3 3v4a3 3 0 0 1-3 3H7.5l-3.25 2.25v-2.3a3 3 0 0 1-2.5-2.95v-4a3 3 0 0 1 3-3z"/>'
const indigo = ['#6475f2', '#3749c6']
const states = {
  ready: {
    tile: indigo,
    shape:
      '<path stroke-width="1.3" d="M4.4 9.4l2.2-2.8 2 2.4 1.1-.9 1.7 1.3"/><path stroke-width="1.7" d="M10.7 5.3h.01"/>',
  },
  working: { tile: indigo, shape: '<path stroke-width="1.9" d="M5 7.25h.01M8 7.25h.01M11 7.25h.01"/>' },
  attention: { tile: ['#f08c1a', '#d45d08'], shape: '<path stroke-width="1.7" d="M8 4.9v2.2M8 9.7h.01"/>' },
  paused: { tile: ['#8b8f99', '#666a73'], shape: '<path d="M6.5 5.4v3.7M9.5 5.4v3.7"/>' },
}
type State = (typeof states)[keyof typeof states]

const svg = (content: string): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">${content}</svg>\n`
const scaled = (scale: number, content: string): string =>
  `<g transform="translate(8 8) scale(${scale}) translate(-8 -8)">${content}</g>`
const glyph = ({ shape }: State, colour: string): string =>
  `<g fill="none" stroke="${colour}" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round">${bubble}${shape}</g>`

/** A coloured tile shows on light and dark task bars alike. */
const tile = (state: State, glyphScale: number): string =>
  `<linearGradient id="tile" x2="0" y2="1"><stop stop-color="${state.tile[0]}"/><stop offset="1" stop-color="${state.tile[1]}"/></linearGradient>` +
  `<rect width="16" height="16" rx="3.6" fill="url(#tile)"/>${scaled(glyphScale, glyph(state, '#fff'))}`

const png = (content: string, size: number): Promise<Buffer> =>
  sharp(Buffer.from(svg(content)), { density: (72 * size) / 16 })
    .png({ compressionLevel: 9 })
    .toBuffer()

async function ico(content: string, sizes: number[]): Promise<Buffer> {
  const images = await Promise.all(sizes.map((size) => png(content, size)))
  const head = Buffer.alloc(6 + 16 * sizes.length)
  head.writeUInt16LE(1, 2)
  head.writeUInt16LE(sizes.length, 4)
  let offset = head.length
  images.forEach((image, index) => {
    const entry = head.subarray(6 + 16 * index)
    entry.fill(sizes[index]! % 256, 0, 2)
    entry.writeUInt16LE(1, 4)
    entry.writeUInt16LE(32, 6)
    entry.writeUInt32LE(image.length, 8)
    entry.writeUInt32LE(offset, 12)
    offset += image.length
  })
  return Buffer.concat([head, ...images])
}

async function icns(content: string): Promise<Buffer> {
  const block = (type: string, data: Buffer): Buffer => {
    const head = Buffer.alloc(8)
    head.write(type)
    head.writeUInt32BE(data.length + 8, 4)
    return Buffer.concat([head, data])
  }
  const sizes = Object.entries({
    ic11: 32,
    ic12: 64,
    ic07: 128,
    ic08: 256,
    ic13: 256,
    ic09: 512,
    ic14: 512,
    ic10: 1024,
  })
  return block(
    'icns',
    Buffer.concat(await Promise.all(sizes.map(async ([type, size]) => block(type, await png(content, size))))),
  )
}

async function save(name: string, data: string | Promise<Buffer>): Promise<void> {
  const file = path.join('resources', name)
  await mkdir(path.dirname(file), { recursive: true })
  await writeFile(file, await data)
}

const appIcon = tile(states.ready, 0.7)
await save('icon.svg', svg(appIcon))
await save('icon.ico', ico(appIcon, [16, 24, 32, 48, 64, 256]))
// macOS leaves a margin around the tile.
await save('icon.icns', icns(scaled(0.805, appIcon)))
for (const size of [32, 64, 128, 256, 512]) await save(`icons/${size}x${size}.png`, png(appIcon, size))

for (const [name, state] of Object.entries(states)) {
  await save(`tray/${name}Template.png`, png(glyph(state, '#000'), 18))
  await save(`tray/${name}Template@2x.png`, png(glyph(state, '#000'), 36))
  await save(`tray/${name}.png`, png(tile(state, 0.82), 48))
  await save(`tray/${name}.ico`, ico(tile(state, 0.82), [16, 20, 24, 32, 48]))
}
