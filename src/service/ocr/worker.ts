import type { Box } from '../../shared/api/images.ts'
import type { OcrLine, OcrResult } from '../../shared/api/ocr.ts'
import { identify, readOpaque } from '../images/decode.ts'
import { clipRegion, scaleSize, wholeOf } from '../images/geometry.ts'
import type { Source } from '../images/formats/source.ts'
import type { ImageInput, Size } from '../images/types.ts'
import { serveJobs } from '../workers/serve-jobs.ts'
import type { Raster } from './raster.ts'
import { readPage } from './read-page.ts'

/** A picture whose shorter side is longer than that of an 8K screen is shrunk. Length alone never shrinks one. */
const LONGEST_SHORT_SIDE = 4320

async function decodeGrey(source: Source, region?: Box, size?: Size): Promise<Raster> {
  const { data: colours, width, height } = await readOpaque(source, { region, size })
  const data = new Uint8Array(width * height)
  // Blue counts for more than the eye gives it, since terminals write dark blue on black.
  for (let at = 0; at < data.length; at++) {
    data[at] = (colours[at * 3]! * 5 + colours[at * 3 + 1]! * 8 + colours[at * 3 + 2]! * 3) >> 4
  }
  return { data, width, height }
}

function inOriginal({ box, words, ...line }: OcrLine, area: Box, scale: number): OcrLine {
  const span = ({ x, width }: Pick<Box, 'x' | 'width'>): Pick<Box, 'x' | 'width'> => ({
    x: area.x + Math.floor(x / scale),
    width: Math.floor(width / scale),
  })
  return {
    ...line,
    box: { ...box, ...span(box), y: area.y + Math.floor(box.y / scale), height: Math.floor(box.height / scale) },
    words: words.map((word) => ({ ...word, ...span(word) })),
  }
}

async function read({ file, region }: { file: ImageInput; region?: Box }): Promise<OcrResult> {
  const source = await identify(file)
  const area = region ? clipRegion(region, source.info, file.name) : wholeOf(source.info)
  const scale = Math.min(1, LONGEST_SHORT_SIDE / Math.min(area.width, area.height))
  const page = await readPage(await decodeGrey(source, region, scale < 1 ? scaleSize(area, scale) : undefined))
  return { ...page, lines: page.lines.map((line) => inOriginal(line, area, scale)) }
}

const jobs = { read }
export type OcrJobs = typeof jobs

serveJobs(jobs)
