const TAG_TABLE_AT = 132
const TAG_BYTES = 12
const SRGB_PRIMARIES = { rXYZ: [0.436, 0.2225], gXYZ: [0.385, 0.717], bXYZ: [0.143, 0.0606] }

function findTag(profile: Buffer, name: string): Buffer | undefined {
  const at = profile.indexOf(name, TAG_TABLE_AT)
  if (at < 0 || at + TAG_BYTES > profile.length) return undefined
  const tag = profile.subarray(profile.readUInt32BE(at + 4)).subarray(0, profile.readUInt32BE(at + 8))
  return tag.length >= 20 ? tag : undefined
}

/**
 * Whether converting by this profile would change nothing; the conversion costs more than decoding a photo.
 * The name alone does not tell: phones write "Display P3 Gamut with sRGB Transfer". A linear curve is too short to be found.
 */
export function isSrgbProfile(profile: Buffer): boolean {
  const hasPrimaries = Object.entries(SRGB_PRIMARIES).every(([name, expected]) => {
    const tag = findTag(profile, name)
    return tag && expected.every((value, index) => Math.abs(tag.readInt32BE(8 + 4 * index) / 65_536 - value) < 0.002)
  })
  const description = findTag(profile, 'desc')?.toString('latin1').replaceAll('\0', '') ?? ''
  return hasPrimaries && findTag(profile, 'rTRC') !== undefined && /sRGB(?!.*linear)/is.test(description)
}
