import type { Box } from '../../shared/api/images.ts'
import type { Glyph, GlyphLine } from './glyphs.ts'

/** A stretch of one line, read. It has at least one glyph. */
export interface Piece extends Box, GlyphLine {
  /** The row of the picture that the letters stand on. */
  baseline: number
  ascent: number
  /** Quarter turns, clockwise, by which its letters lie off upright. */
  turns?: number
}

export function textOf(glyphs: Glyph[]): string {
  return glyphs.map(({ char, spaced }, index) => (spaced && index > 0 ? ` ${char}` : char)).join('')
}

export function confidenceOf(glyphs: Glyph[]): number {
  return glyphs.reduce((sum, { confidence }) => sum + confidence, 0) / Math.max(1, glyphs.length)
}

/** Splits before each glyph for which `starts` holds. */
export function splitGlyphs(glyphs: Glyph[], starts: (glyph: Glyph, before: Glyph) => boolean): Glyph[][] {
  const groups: Glyph[][] = []
  for (const [index, glyph] of glyphs.entries()) {
    if (index === 0 || starts(glyph, glyphs[index - 1]!)) groups.push([])
    groups.at(-1)!.push(glyph)
  }
  return groups
}
