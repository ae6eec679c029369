const START_OF_SCAN = 0xda
const END_OF_IMAGE = 0xd9
const ADOBE = 0xee
/** Baseline and progressive frames, their tables, and the restart interval. */
const PIXEL_SEGMENTS = new Set([0xc0, 0xc1, 0xc2, 0xc4, 0xdb, 0xdd, START_OF_SCAN])

const isMetadata = (marker: number): boolean => marker === 0xfe || (marker >= 0xe0 && marker <= 0xef)

/** Inside a scan, 0xff is followed by zero or a restart marker. */
function endOfScan(jpeg: Buffer, from: number): number {
  for (let at = jpeg.indexOf(0xff, from); at >= 0; at = jpeg.indexOf(0xff, at + 1)) {
    const next = jpeg[at + 1] ?? 0
    if (next !== 0 && (next < 0xd0 || next > 0xd7)) return at
  }
  return jpeg.length
}

/** The same pixels with no metadata and nothing after the end. Undefined for any but the common kinds of JPEG. */
export function stripJpeg(jpeg: Buffer): Buffer | undefined {
  const kept = [jpeg.subarray(0, 2)]
  for (let at = 2; jpeg[at] === 0xff && at + 2 <= jpeg.length;) {
    const marker = jpeg[at + 1]!
    if (marker === END_OF_IMAGE) return Buffer.concat([...kept, jpeg.subarray(at, at + 2)])
    // Adobe's segment looks like metadata, but says how the colours are coded.
    if (at + 4 > jpeg.length || marker === ADOBE || !(PIXEL_SEGMENTS.has(marker) || isMetadata(marker))) break
    const end = at + 2 + jpeg.readUInt16BE(at + 2)
    const next = marker === START_OF_SCAN ? endOfScan(jpeg, end) : end
    if (!isMetadata(marker)) kept.push(jpeg.subarray(at, next))
    at = next
  }
  return undefined
}
