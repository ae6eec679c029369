// What the glyph network takes and gives. The reader and the training set share it: a change here needs new weights.
import { resample, type InkLine } from './strip.ts'

/** Stands for any character that PP-OCR must read, Chinese above all. */
export const FOREIGN = '\uE000'
/** Stands for an icon, a cursor or any other mark that is not text. */
export const ICON = '\uE001'

export const ASCII: string = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index))
export const FULL_WIDTH = '，。、；：？！（）《》【】「」'
export const SYMBOLS = '“”‘’…—·•°→←✓×¥€£©│├└─❯'
export const CLASSES: string = ASCII + FULL_WIDTH + SYMBOLS + FOREIGN + ICON

export const GLYPH_HEIGHT = 24
/** Pixels of the strip for each step of the output. */
export const GLYPH_STRIDE = 2
const BASELINE = 16
const ASCENT = 14
const MARGIN = 16

export interface GlyphStrip {
  data: Float32Array
  width: number
  /** Column `x` of the strip lies at `left + x * step` in the picture. */
  left: number
  step: number
}

export function toGlyphStrip({ ink, box, baseline, ascent }: InkLine): GlyphStrip {
  const step = ascent / ASCENT
  const width = Math.ceil((ink.width / step + 2 * MARGIN) / GLYPH_STRIDE) * GLYPH_STRIDE
  const window = { x: -MARGIN * step, y: baseline - BASELINE * step, width: width * step, height: GLYPH_HEIGHT * step }
  return { data: resample(ink, window, width, GLYPH_HEIGHT), width, left: box.x + window.x, step }
}
