import sharp from 'sharp'
import type { Box } from '../../shared/api/images.ts'
import type { OcrLine, OcrResult } from '../../shared/api/ocr.ts'
import type { ImageFile } from '../images/types.ts'
import { serveJobs } from '../workers/serve-jobs.ts'
import { detectLines } from './detector.ts'
import { overlapY, sample } from './raster.ts'
import { recognize, STRIP_HEIGHT } from './recognizer.ts'

async function read({ file, region }: { file: ImageFile; region?: Box }): Promise<OcrResult> {
  const image = sharp(file.data, { autoOrient: true })
  if (region) image.extract({ left: region.x, top: region.y, width: region.width, height: region.height })
  const { data, info } = await image
    .flatten({ background: '#999' })
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true })
  const picture = { data, width: info.width, height: info.height }
  const lines: OcrLine[] = []
  for (const { centreX, centreY, length, thickness } of await detectLines(picture, Math.min(1, 1600 / info.width))) {
    const step = thickness / STRIP_HEIGHT
    const width = Math.max(16, Math.ceil(length / step))
    const [x, y] = [centreX - length / 2, centreY - thickness / 2]
    const strip = new Uint8Array(width * STRIP_HEIGHT).map((_, at) =>
      sample(picture, x + ((at % width) + 0.5) * step, y + (Math.floor(at / width) + 0.5) * step),
    )
    const seen = await recognize({ data: strip, width, height: STRIP_HEIGHT })
    const text = seen
      .map(({ char }) => char)
      .join('')
      .trim()
    const box = {
      x: Math.max(0, Math.round(x)) + (region?.x ?? 0),
      y: Math.max(0, Math.round(y)) + (region?.y ?? 0),
      width: Math.round(length),
      height: Math.round(thickness),
    }
    if (text) lines.push({ text, box, confidence: Math.min(...seen.map(({ confidence }) => confidence)) })
  }
  const rows: OcrLine[][] = []
  for (const line of lines) {
    const row = rows.at(-1)
    if (row && overlapY(row[0]!.box, line.box) > line.box.height / 2) row.push(line)
    else rows.push([line])
  }
  for (const row of rows) row.sort((a, b) => a.box.x - b.box.x)
  return {
    text: rows.map((row) => row.map(({ text }) => text).join('  ')).join('\n'),
    lines: rows.flat(),
    doubtful: [],
  }
}

const jobs = { read }
export type OcrJobs = typeof jobs

serveJobs(jobs)
