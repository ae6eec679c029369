// Reads text that only the detector finds: in photos and scans, or at an angle.
import type { Box } from '../../shared/api/images.ts'
import { detectLines, type Slant } from './detector.ts'
import type { Piece } from './piece.ts'
import { crop, median, type Raster } from './raster.ts'
import { readSlant } from './read-slant.ts'

/** The detector sees a photo at about this many pixels across its shorter side. */
const PHOTO_SIDE = 1100

export async function readPhoto(picture: Raster, area: Box): Promise<Piece[]> {
  const slants = await detectLines(crop(picture, area), Math.min(1, PHOTO_SIDE / Math.min(area.width, area.height)))
  // A tilted page is put in order as if it were level.
  const tilt = tiltOf(slants)
  const pieces: Piece[] = []
  for (const slant of slants) {
    const piece = await readSlant(picture, {
      ...slant,
      centreX: slant.centreX + area.x,
      centreY: slant.centreY + area.y,
    })
    const drop = Math.abs(tilt) < Math.PI / 4 ? (slant.centreX - area.width / 2) * Math.tan(tilt) : 0
    if (piece) pieces.push({ ...piece, baseline: piece.baseline - drop })
  }
  return pieces
}

/** Short lines show their angle only roughly, so it is adjusted until most of them fall into rows. */
function tiltOf(slants: Slant[]): number {
  const rough = median(slants.filter(({ length, thickness }) => length > thickness * 4).map(({ angle }) => angle))
  const band = median(slants.map(({ thickness }) => thickness)) / 3
  const togetherness = (tilt: number): number => {
    const levels = slants.map(({ centreX, centreY }) => centreY - centreX * Math.tan(tilt)).sort((a, b) => a - b)
    return levels.slice(1).reduce((sum, level, at) => sum + Math.max(0, 1 - (level - levels[at]!) / band), 0)
  }
  let best = { tilt: rough, score: togetherness(rough) + 2 }
  for (let tilt = rough - 0.04; tilt <= rough + 0.04; tilt += 0.004) {
    const score = togetherness(tilt)
    if (score > best.score) best = { tilt, score }
  }
  return best.tilt
}
