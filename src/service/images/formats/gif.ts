import type { ImageFile } from '../types.ts'
import { identifyNative } from './native.ts'
import { asBuffer, type Source } from './source.ts'

const EXTENSION = 0x21
const FRAME = 0x2c

const paletteBytes = (flags: number): number => (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0)

/** libvips drops the frames that a truncated animation lacks without a word. Reading past the end throws here. */
function assertWhole(gif: Buffer): void {
  let at = 13 + paletteBytes(gif.readUInt8(10))
  while (gif[at] === EXTENSION || gif[at] === FRAME) {
    at += gif[at] === EXTENSION ? 2 : 11 + paletteBytes(gif.readUInt8(at + 9))
    while (gif.readUInt8(at) > 0) at += gif[at]! + 1
    at++
  }
}

export function identifyGif(file: ImageFile): Promise<Source> {
  assertWhole(asBuffer(file.data))
  return identifyNative(file, 'gif')
}
