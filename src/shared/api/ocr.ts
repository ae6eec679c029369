import type { Box } from './images.ts'

export interface OcrLine {
  text: string
  box: Box
  /** From 0 to 1. */
  confidence: number
}

export interface OcrResult {
  /** The page in reading order, with spaces and indentation. */
  text: string
  /** In reading order. */
  lines: OcrLine[]
  /** Pieces of `text`, word for word, that may be misread. */
  doubtful: string[]
}
