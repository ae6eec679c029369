import { lumaAt, toRaster, toSharp, type Raster } from './raster.ts'

/** In order of preference. Grey serves a picture that has both black and white content. */
const BACKDROPS = [255, 0, 128]
const MIN_CONTRAST = 60
const FAINT_ALPHA = 32
/** A backdrop must hide this much less of the outline to beat a preferred one. */
const TOLERATED_SHARE = 0.005

/** The grey level that hides the least of what borders on transparency. Undefined when nothing is transparent. */
function chooseBackdrop({ data, width }: Raster): number | undefined {
  const outline = new Uint32Array(256)
  const row = width * 4
  let opaque = true
  for (let at = 3; at < data.length; at += 4) {
    const alpha = data[at]!
    if (alpha === 255) continue
    opaque = false
    if (alpha >= FAINT_ALPHA) outline[lumaAt(data, at - 3)]!++
    else {
      for (const beside of [at - 4, at + 4, at - row, at + row]) {
        if (data[beside] === 255) outline[lumaAt(data, beside - 3)]!++
      }
    }
  }
  if (opaque) return undefined
  const total = outline.reduce((sum, count) => sum + count, 0)
  const hidden = BACKDROPS.map((level) =>
    outline.reduce((sum, count, luma) => (Math.abs(luma - level) < MIN_CONTRAST ? sum + count : sum), 0),
  )
  return BACKDROPS[hidden.findIndex((count) => count <= Math.min(...hidden) + total * TOLERATED_SHARE)]
}

/** RGB pixels on a backdrop that keeps the content visible, and whether any of it shows through. */
export async function flatten(raster: Raster): Promise<Raster & { hadTransparency: boolean }> {
  if (raster.channels === 3) return { ...raster, hadTransparency: false }
  const level = chooseBackdrop(raster)
  const image = toSharp(raster)
  const flat =
    level === undefined ? image.removeAlpha() : image.flatten({ background: { r: level, g: level, b: level } })
  return { ...(await toRaster(flat)), hadTransparency: level !== undefined }
}
