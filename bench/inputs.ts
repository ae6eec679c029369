// Pictures made from a seed, so that each run times inputs that nobody tuned to.
import { writeFile } from 'node:fs/promises'
import path from 'node:path'
import sharp from 'sharp'

export type Random = () => number

export interface Input {
  label: string
  file: string
  bytes: Buffer
}

export function seededRandom(seed: number): Random {
  let state = (seed % 2_147_483_646) + 1
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647
}

const WORDS =
  'const return await import request config error timeout value index buffer stream retry cache render 连接 失败 配置 文件 模型 图片'.split(
    ' ',
  )

export function sentence(random: Random, words: number): string {
  const word = (): string =>
    random() < 0.15 ? String(Math.floor(random() * 9999)) : WORDS[Math.floor(random() * WORDS.length)]!
  return Array.from({ length: words }, word).join(' ')
}

/** Panes of coloured text on a dark editor background, drawn at `scale` device pixels a point. */
export function screenshot(random: Random, width: number, height: number, scale = 1): Promise<Buffer> {
  const colours = ['#d4d4d4', '#9cdcfe', '#ce9178', '#6a9955', '#c586c0']
  const panes = Math.max(1, Math.round(width / scale / 640))
  const paneWidth = width / scale / panes
  const shapes: string[] = []
  for (let pane = 0; pane < panes; pane++) {
    shapes.push(
      `<rect x="${pane * paneWidth}" width="${paneWidth}" height="100%" fill="${pane % 2 ? '#252526' : '#1e1e1e'}"/>`,
    )
    for (let y = 28; y < height / scale - 8; y += 22) {
      const x = pane * paneWidth + 16 + 17 * Math.floor(random() * 3)
      const text = sentence(random, 1 + Math.floor((random() * paneWidth) / 80))
      shapes.push(`<text x="${x}" y="${y}" fill="${colours[Math.floor(random() * colours.length)]}">${text}</text>`)
    }
  }
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-size="14" font-family="DejaVu Sans Mono, Noto Sans CJK SC, monospace"><g transform="scale(${scale})">${shapes.join('')}</g></svg>`
  return sharp(Buffer.from(svg)).removeAlpha().png().toBuffer()
}

/** Smooth shapes, finer texture and sensor grain, stored sideways as phones do. */
export async function photo(random: Random, width: number, height: number): Promise<Buffer> {
  const layer = (divisor: number): Promise<Buffer> => {
    const raw = { width: Math.ceil(width / divisor), height: Math.ceil(height / divisor), channels: 3 } as const
    const noise = Uint8Array.from({ length: raw.width * raw.height * 3 }, () => random() * 256)
    return sharp(noise, { raw }).resize(width, height, { fit: 'fill' }).raw().toBuffer()
  }
  const [shapes, texture] = await Promise.all([layer(300), layer(12)])
  const pixels = shapes.map((value, index) => value * 0.75 + texture[index]! * 0.15 + random() * 25)
  return sharp(pixels, { raw: { width, height, channels: 3 } })
    .withMetadata({ orientation: 6 })
    .jpeg({ quality: 90 })
    .toBuffer()
}

/** The same screenshot with a dialog over it. */
export function withDialog(picture: Buffer): Promise<Buffer> {
  const dialog = { create: { width: 400, height: 200, channels: 3, background: '#f3f3f3' } } as const
  return sharp(picture)
    .composite([{ input: dialog }])
    .removeAlpha()
    .png()
    .toBuffer()
}

export async function makeInputs(
  random: Random,
  folder: string,
): Promise<Record<'small' | 'hd' | 'uhd' | 'photo' | 'long', Input>> {
  const save = async (label: string, name: string, made: Promise<Buffer>): Promise<Input> => {
    const input = { label, file: path.join(folder, name), bytes: await made }
    await writeFile(input.file, input.bytes)
    return input
  }
  return {
    small: await save('640×360', 'small.png', screenshot(random, 640, 360)),
    hd: await save('1080p', 'hd.png', screenshot(random, 1920, 1080)),
    uhd: await save('4K', 'uhd.png', screenshot(random, 3840, 2160, 2)),
    photo: await save('12 MP photo', 'photo.jpg', photo(random, 4000, 3000)),
    long: await save('1080×12000', 'long.png', screenshot(random, 1080, 12_000, 1.5)),
  }
}

let serial = 0

/** The same pixels in a file that no cache has seen: decoders ignore what follows the end marker. */
export function unseen({ bytes }: Input): Buffer {
  return Buffer.concat([bytes, Buffer.from(String(serial++))])
}
