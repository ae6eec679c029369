import { writeFile } from 'node:fs/promises'
import { InvalidArgumentError, Option, type Command } from 'commander'
import type { Client } from '../../client/client.ts'
import type { Box, StoredImage } from '../../shared/api/images.ts'
import type { Input } from '../../shared/api/index.ts'
import type { Colors, Comparison } from '../../shared/api/pixels.ts'
import { CompanionError, messageOf } from '../../shared/errors.ts'
import { SHORT_ID_LENGTH } from '../../shared/limits.ts'
import { parseBox } from '../box-argument.ts'
import { findImage, IMAGE_OR_ID_HELP } from '../image-argument.ts'
import { jsonFlag, printNote, report, table, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'

type Point = Pick<Box, 'x' | 'y'>
type Options<Name extends `pixels.${'locate' | 'crop' | 'compare' | 'colors'}`> = Partial<Input<Name>> & JsonOption
interface Saving {
  output?: string
}

const boxText = ({ x, y, width, height }: Box): string => `${x},${y},${width},${height}`
const percent = (share: number): string => (share > 0 && share < 0.0001 ? '<0.01%' : `${(share * 100).toFixed(2)}%`)

function parseNumber(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError('Expected a number.')
  return Number(text)
}

function addPoint(text: string, points: Point[] = []): Point[] {
  const match = /^(\d+), *(\d+)$/.exec(text)
  if (!match) throw new InvalidArgumentError('Expected two whole numbers: x,y.')
  return [...points, { x: Number(match[1]), y: Number(match[2]) }]
}

/** Copies a new image out of the app's folder if asked to, and says where it is. */
async function deliver(client: Client, made: { image: StoredImage; path?: string }, output?: string): Promise<string> {
  const { id, width, height } = made.image
  if (output) {
    const { data } = await client.getImage(id, 'original')
    await writeFile(output, data).catch((cause: unknown) => {
      throw new CompanionError('file_unwritable', `Cannot write ${output}: ${messageOf(cause)}`, { cause })
    })
  }
  return `${id.slice(0, SHORT_ID_LENGTH)}  ${width}x${height}  ${output ?? made.path ?? '(in memory; --output saves it)'}`
}

function describeComparison({ changedPixels, changedShare, regions }: Comparison, heatMap?: string): string {
  if (changedPixels === 0) return 'No pixel changed.'
  const rows = regions.map((region) => [boxText(region), String(region.changedPixels)])
  return [
    `${percent(changedShare)} changed (${changedPixels} pixels).`,
    table([['x,y,width,height', 'pixels'], ...rows]),
    `Heat map: ${heatMap}`,
  ].join('\n')
}

function describeColors({ dominant, points }: Colors): string {
  return table(
    points.length > 0
      ? points.map(({ hex, x, y }) => [hex, `at ${x},${y}`])
      : dominant.map(({ hex, share }) => [hex, percent(share)]),
  )
}

export function addPixelCommands(program: Command): void {
  program
    .command('locate')
    .description('find text or a thing in an image, and print its box as x,y,width,height')
    .argument('<image>', IMAGE_OR_ID_HELP)
    .argument('<target>', 'text as it appears, or a description')
    .addOption(
      new Option('--kind <kind>', 'text asks only OCR, object only a provider').choices(['auto', 'text', 'object']),
    )
    .option('--provider <id>', 'ask only this provider')
    .option(...jsonFlag)
    .action(async (argument: string, target: string, { json, ...options }: Options<'pixels.locate'>) => {
      const client = await connectToService()
      const located = await client.call('pixels.locate', {
        ...options,
        image: await findImage(client, argument),
        target,
      })
      if (json || located.matches.length > 0) {
        report({ json }, located, ({ matches }) => table(matches.map(({ box, label }) => [boxText(box), label])))
      }
      if (located.matches.length === 0) printNote('Nothing was found.')
      for (const note of located.notes) printNote(note)
    })

  program
    .command('crop')
    .description('cut out or enlarge part of an image, and print the id and path of the new one')
    .argument('<image>', IMAGE_OR_ID_HELP)
    .option('--region <x,y,width,height>', 'the part to keep', parseBox)
    .option('--zoom <factor>', 'scale the result, by up to 16', parseNumber)
    .option('--output <file>', 'also write the new image here')
    .option(...jsonFlag)
    .action(async (argument: string, { json, output, ...options }: Options<'pixels.crop'> & Saving) => {
      const client = await connectToService()
      const cropped = await client.call('pixels.crop', { ...options, image: await findImage(client, argument) })
      const line = await deliver(client, cropped, output)
      report({ json }, cropped, () => line)
    })

  program
    .command('compare')
    .description('compare two images: the share changed, the changed regions and a heat map')
    .argument('<before>', IMAGE_OR_ID_HELP)
    .argument('<after>', 'the same')
    .option('--tolerance <0-255>', 'ignore differences up to this (default: 0, or 24 with a lossy file)', parseNumber)
    .option('--output <file>', 'also write the heat map here, as PNG')
    .option(...jsonFlag)
    .action(async (first: string, second: string, { json, output, tolerance }: Options<'pixels.compare'> & Saving) => {
      const client = await connectToService()
      const [before, after] = [await findImage(client, first), await findImage(client, second)]
      const comparison = await client.call('pixels.compare', { before, after, tolerance })
      const heatMap = comparison.heatMap && (await deliver(client, comparison.heatMap, output))
      report({ json }, comparison, () => describeComparison(comparison, heatMap))
      for (const note of comparison.notes) printNote(note)
    })

  program
    .command('colors')
    .description("print an image's dominant colours, or the colour at a point")
    .argument('<image>', IMAGE_OR_ID_HELP)
    .option('--at <x,y>', 'a point; may be repeated', addPoint)
    .option('--region <x,y,width,height>', 'count only this part', parseBox)
    .option('--count <n>', 'how many colours (default: 8)', parseNumber)
    .option(...jsonFlag)
    .action(async (argument: string, { json, at, ...options }: Options<'pixels.colors'> & { at?: Point[] }) => {
      const client = await connectToService()
      const colors = await client.call('pixels.colors', {
        ...options,
        image: await findImage(client, argument),
        points: at,
      })
      report({ json }, colors, describeColors)
    })
}
