import { randomInt } from 'node:crypto'
import type { EncodedImage, ImageEngine, ImageLimits } from '../../images/types.ts'

export interface Riddle {
  image: EncodedImage
  answer: string[]
}

/** Far apart, so that any model that sees names them alike. The words allow for its choice of language and shade. */
const colours: Record<string, { fill: string; words: string }> = {
  red: { fill: '#f00', words: '\\bred\\b|红' },
  green: { fill: '#00a000', words: 'green|绿' },
  blue: { fill: '#00f', words: 'blue|蓝' },
  yellow: { fill: '#ff0', words: 'yellow|黄' },
  purple: { fill: '#8c00a0', words: 'purple|violet|magenta|紫' },
  black: { fill: '#000', words: 'black|黑' },
}
const BANDS = 4
const BAND = { width: 112, gap: 16, height: 224 }

export const RIDDLE_QUESTION = `The picture shows ${BANDS} coloured vertical bands on white. Name their colours from left to right, one plain word each, separated by commas. Say nothing else.`

/** A picture with a random known answer. A model that guesses is right once in 360 times. */
export async function createRiddle(engine: ImageEngine, limits: ImageLimits, signal: AbortSignal): Promise<Riddle> {
  const left = Object.keys(colours)
  const answer = Array.from({ length: BANDS }, () => left.splice(randomInt(left.length), 1)).flat()
  const { width, gap, height } = BAND
  const bands = answer.map(
    (name, index) =>
      `<rect x="${gap + index * (width + gap)}" y="${gap}" width="${width}" height="${height}" fill="${colours[name]?.fill}"/>`,
  )
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${gap + BANDS * (width + gap)}" height="${height + 2 * gap}"><rect width="100%" height="100%" fill="#fff"/>${bands.join('')}</svg>`
  const small = { ...limits, maxSide: Math.min(limits.maxSide, gap + BANDS * (width + gap)) }
  return { answer, image: await engine.render({ name: 'the test picture', data: Buffer.from(svg) }, small, signal) }
}

/** Whether the reply names exactly these colours, first mentioned in this order. */
export function solves({ answer }: Pick<Riddle, 'answer'>, reply: string): boolean {
  const named = Object.entries(colours)
    .map(([name, { words }]) => ({ name, at: reply.search(new RegExp(words, 'i')) }))
    .filter(({ at }) => at >= 0)
    .toSorted((a, b) => a.at - b.at)
  return named.map(({ name }) => name).join() === answer.join()
}
