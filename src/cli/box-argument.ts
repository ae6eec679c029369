import { InvalidArgumentError } from 'commander'
import type { Box } from '../shared/api/images.ts'

export function parseBox(text: string): Box {
  const match = /^(\d+),(\d+),(\d+),(\d+)$/.exec(text.replaceAll(' ', ''))
  if (!match) throw new InvalidArgumentError('Expected four whole numbers: x,y,width,height.')
  return { x: Number(match[1]), y: Number(match[2]), width: Number(match[3]), height: Number(match[4]) }
}
