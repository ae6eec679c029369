import type { Box } from './images.ts'

export interface OcrLine {
  text: string
  box: Box
  /** From 0 to 1. */
  confidence: number
  /** The runs of `text` between spaces, with the columns that each takes up. */
  words: { text: string; x: number; width: number }[]
}

export interface OcrResult {
  /** The page in reading order, with spaces and indentation. */
  text: string
  /** In reading order. */
  lines: OcrLine[]
  /** Pieces of `text`, word for word, that may be misread. */
  doubtful: string[]
}
