import type { Answerer } from '../../shared/api/attempt.ts'
import type { Box, StoredImage } from '../../shared/api/images.ts'
import type { OcrResult } from '../../shared/api/ocr.ts'
import { cacheKey } from './ledger.ts'
import type { Answer, Ledger, VisionParts } from './types.ts'

const MAX_DOUBTS_LISTED = 20

export interface OcrOptions {
  region?: Box
  fresh?: boolean
  signal: AbortSignal
}

export function ocrAnswerer({ ocr }: VisionParts): Answerer {
  return { provider: 'ocr', kind: 'ocr', model: ocr.model }
}

export function ocrKey({ ocr }: VisionParts, image: StoredImage, region?: Box): string {
  return cacheKey('ocr', ocr.model, image.id, region && [region.x, region.y, region.width, region.height])
}

/** OCR through the cache, as one attempt of a request. */
export async function readOnDevice(
  parts: VisionParts,
  ledger: Ledger,
  image: StoredImage,
  { region, fresh, signal }: OcrOptions,
): Promise<OcrResult> {
  const key = ocrKey(parts, image, region)
  const startedAt = Date.now()
  let result = fresh ? undefined : parts.history.cached<OcrResult>(key)
  if (!result) {
    result = await parts.ocr.read(await parts.images.open(image.id), { region, signal })
    ledger.toCache[key] = result
  }
  const { provider, model } = ocrAnswerer(parts)
  const latencyMs = Date.now() - startedAt
  ledger.attempts.push({
    provider,
    model,
    local: true,
    startedAt,
    latencyMs,
    status: 'ok',
    pixelsSent: 0,
    bytesSent: 0,
  })
  return result
}

/** The OCR results of `images`, in order, as a reading. */
export function toOcrAnswer(parts: VisionParts, images: StoredImage[], results: OcrResult[]): Answer {
  const texts = results.map(({ text }, index) => (results.length > 1 ? `[Image ${index + 1}]\n${text}` : text))
  const doubtful = [...new Set(results.flatMap((result) => result.doubtful))].slice(0, MAX_DOUBTS_LISTED)
  const notes = ['On-device OCR read the text only, not pictures, colours or layout.']
  if (results.every(({ text }) => text === '')) notes.push('It found no text.')
  if (doubtful.length > 0)
    notes.push(`These may be misread: ${doubtful.map((text) => JSON.stringify(text)).join(', ')}.`)
  if (images.some(({ frames }) => frames > 1)) notes.push('Only the first frame or page was read.')
  return { text: texts.join('\n\n'), by: ocrAnswerer(parts), complete: true, notes }
}
