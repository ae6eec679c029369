import type { Command } from 'commander'
import type { Client } from '../../client/client.ts'
import type { Reading, ReadingEvent } from '../../shared/api/vision.ts'
import { assertImageCount } from '../../shared/limits.ts'
import { toEnvelope, toFailureEnvelope } from '../../shared/reading.ts'
import { parseBox } from '../box-argument.ts'
import { sendImage } from '../image-argument.ts'
import { jsonFlag, printable, printJson, printNote, report, type JsonOption } from '../output.ts'
import { connectToService } from '../service.ts'
import type { Box } from '../../shared/api/images.ts'

interface DescribeOptions extends JsonOption {
  prompt?: string
  provider?: string
  model?: string
  fresh?: boolean
  stream?: boolean
}

const IMAGE_HELP = 'a path, an http(s) URL, or - for standard input'
const freshFlag = ['--fresh', 'read again instead of using the cache'] as const

export function addReadCommands(program: Command): void {
  program
    .command('describe')
    .description('describe images, or answer a question about them')
    .argument('<image...>', IMAGE_HELP)
    .option('--prompt <text>', 'the question (default: what it shows, its layout and its text)')
    .option('--provider <id>', 'ask only this provider')
    .option('--model <a,b>', 'ask only these models')
    .option(...freshFlag)
    .option('--stream', 'print text as it arrives, even when the output is not a terminal')
    .option(...jsonFlag)
    .action((images: string[], options: DescribeOptions) =>
      (options.json ? describeAsJson : describeAsText)(images, options),
    )

  program
    .command('ocr')
    .description("print an image's text, read on this machine")
    .argument('<image>', IMAGE_HELP)
    .option('--region <x,y,width,height>', 'read only this part', parseBox)
    .option(...freshFlag)
    .option('--json', 'print JSON, with a box and a confidence for each line')
    .action(async (argument: string, { region, fresh, ...options }: JsonOption & { region?: Box; fresh?: boolean }) => {
      const client = await connectToService()
      const { id, frames } = await sendImage(client, argument)
      const result = await client.call('vision.ocr', { image: id, region, fresh })
      report(options, result, ({ text }) => text)
      if (result.text === '') printNote('No text was found.')
      if (frames > 1) printNote(`Only the first of ${frames} frames or pages was read.`)
    })
}

async function describe(
  images: string[],
  { prompt, provider, model, fresh }: DescribeOptions,
  onEvent?: (event: ReadingEvent) => void,
): Promise<Reading> {
  assertImageCount(images.length)
  const client: Client = await connectToService()
  const ids: string[] = []
  for (const argument of images) ids.push((await sendImage(client, argument)).id)
  return client.call('vision.describe', { images: ids, prompt, provider, model, fresh }, { onEvent })
}

async function describeAsJson(images: string[], options: DescribeOptions): Promise<void> {
  const task = images.length > 1 ? 'image_reasoning_multi' : 'image_reasoning'
  try {
    printJson(toEnvelope(task, await describe(images, options), images.length))
  } catch (error) {
    printJson(toFailureEnvelope(task, error))
    throw error
  }
}

async function describeAsText(images: string[], options: DescribeOptions): Promise<void> {
  let shown = ''
  const show = (text: string): void => {
    shown += text
    process.stdout.write(printable(text))
  }
  const startOver = (): void => {
    if (shown === '') return
    process.stdout.write('\n')
    printNote('[The text above was withdrawn; the answer follows.]')
    shown = ''
  }
  // A pipe cannot take back the text of a provider that fails midway, so by default it gets the final answer alone.
  const live = options.stream ?? process.stdout.isTTY
  const onEvent = (event: ReadingEvent): void => (event.type === 'text' ? show(event.text) : startOver())
  const { text, by, notes, cached, totalMs } = await describe(images, options, live ? onEvent : undefined)
  if (!text.startsWith(shown.trim())) startOver()
  show(`${text.slice(shown.trim().length)}\n`)
  for (const note of notes) printNote(note)
  printNote(
    `Answered by ${by.provider} (${by.model}), ${cached ? 'from the cache' : `in ${(totalMs / 1000).toFixed(1)} s`}.`,
  )
}
