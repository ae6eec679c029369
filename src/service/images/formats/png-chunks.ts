import { crc32, deflateSync } from 'node:zlib'

const SIGNATURE_BYTES = 8
const HEADER_END = 33
/** Length, type and checksum. */
const FRAMING_BYTES = 12
const PIXEL_CHUNKS = new Set(['IHDR', 'PLTE', 'IDAT', 'IEND'])

function* chunksOf(png: Buffer): Generator<{ type: string; bytes: Buffer }> {
  for (let at = SIGNATURE_BYTES; at + FRAMING_BYTES <= png.length;) {
    const type = png.toString('latin1', at + 4, at + 8)
    const end = at + FRAMING_BYTES + png.readUInt32BE(at)
    yield { type, bytes: png.subarray(at, end) }
    at = end
  }
}

/** The same pixels with no other chunk and nothing after the end. Undefined when the end is missing. */
export function stripPng(png: Buffer): Buffer | undefined {
  const kept = [png.subarray(0, SIGNATURE_BYTES)]
  for (const { type, bytes } of chunksOf(png)) {
    if (PIXEL_CHUNKS.has(type)) kept.push(bytes)
    if (type === 'IEND') return Buffer.concat(kept)
  }
  return undefined
}

/** libvips shows an animated PNG as a still one, and does not count its frames. */
export function countPngFrames(png: Buffer): number {
  for (const { type, bytes } of chunksOf(png)) {
    if (type === 'acTL') return Math.max(1, bytes.readUInt32BE(8))
    if (type === 'IDAT') break
  }
  return 1
}

/** Says which colour space the pixels are in, which sharp cannot be told for raw input. */
export function tagPng(png: Buffer, profile: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from('iCCPicc\0\0', 'latin1'), deflateSync(profile)])
  const chunk = Buffer.alloc(body.length + 8)
  chunk.writeUInt32BE(body.length - 4)
  body.copy(chunk, 4)
  chunk.writeUInt32BE(crc32(body), body.length + 4)
  return Buffer.concat([png.subarray(0, HEADER_END), chunk, png.subarray(HEADER_END)])
}
