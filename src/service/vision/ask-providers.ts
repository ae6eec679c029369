import type { Box, StoredImage } from '../../shared/api/images.ts'
import { messageOf } from '../../shared/errors.ts'
import type { PreparedImage } from '../images/types.ts'
import type { ChainOutcome, Question } from '../providers/types.ts'
import { readOnDevice } from './on-device.ts'
import { groupedQuestion, tileQuestion } from './prompts.ts'
import type { Answer, Ledger, VisionParts } from './types.ts'

export interface Subject {
  image: StoredImage
  prepared: PreparedImage
}

type RegionText = Pick<Answer, 'text' | 'complete'>
type Asking = Omit<Question, 'images'>

const CUT_OFF = "The reply was cut off at the provider's length limit."

/** One question to the chain, with its attempts entered. Undefined when every provider failed. */
export async function askOnce({ chain }: VisionParts, ledger: Ledger, question: Question): Promise<Answer | undefined> {
  const { answer, attempts }: ChainOutcome = await chain.ask(question)
  ledger.attempts.push(...attempts)
  return answer && { text: answer.text, by: answer.by, complete: !answer.cutOff, notes: answer.cutOff ? [CUT_OFF] : [] }
}

/** Reads prepared images through the chain. Undefined when no provider answered any part. */
export async function askProviders(
  parts: VisionParts,
  ledger: Ledger,
  subjects: Subject[],
  asking: Asking,
): Promise<Answer | undefined> {
  const [first] = subjects
  const prepared = subjects.map((subject) => subject.prepared)
  const unwanted = new AbortController()
  const rests = subjects.map((subject) => readRest(parts, ledger, subject, asking, unwanted.signal))
  const answer =
    subjects.length === 1 && first?.prepared.layout === 'tiles'
      ? await askByTile(parts, ledger, first, asking)
      : await askOnce(parts, ledger, {
          ...asking,
          prompt: groupedQuestion(asking.prompt, prepared),
          images: prepared.flatMap(({ pieces }) => pieces),
        })
  if (!answer) unwanted.abort()
  const read = await Promise.all(rests)
  asking.signal.throwIfAborted()
  if (!answer) return undefined

  answer.notes.push(...prepared.flatMap(({ notes }) => notes))
  for (const { name, text, complete } of read.filter((rest) => rest !== undefined)) {
    answer.text += `\n\n[The rest of ${name}, by on-device OCR]\n${text}`
    answer.notes.push(`${name} is past the cap on tiles, so its last part was left to OCR.`)
    answer.complete &&= complete
  }
  return answer
}

/** Reads what lies past the cap on tiles, beside the providers and within their deadline. */
async function readRest(
  parts: VisionParts,
  ledger: Ledger,
  { image, prepared }: Subject,
  { signal, deadline }: Asking,
  unwanted: AbortSignal,
): Promise<(RegionText & { name: string }) | undefined> {
  if (!prepared.rest) return undefined
  const limit = AbortSignal.any([signal, unwanted, AbortSignal.timeout(Math.max(0, deadline - Date.now()))])
  return { name: image.name, ...(await readRegion(parts, ledger, image, prepared.rest, limit)) }
}

async function askByTile(
  parts: VisionParts,
  ledger: Ledger,
  { image, prepared }: Subject,
  asking: Asking,
): Promise<Answer | undefined> {
  const { pieces } = prepared
  const heading = (index: number, remark = ''): string => `[Part ${index + 1} of ${pieces.length}${remark}]\n`
  const pending = pieces.map((piece, index) => {
    const prompt = tileQuestion(asking.prompt, index, pieces.length)
    return askOnce(parts, ledger, { ...asking, prompt, images: [piece], emit: undefined })
  })
  const streamInOrder = async (): Promise<void> => {
    for (const [index, tile] of pending.entries()) {
      const text = (await tile)?.text
      if (text) asking.emit?.({ type: 'text', text: `${index > 0 ? '\n\n' : ''}${heading(index)}${text}` })
    }
  }
  const [tiles] = await Promise.all([Promise.all(pending), streamInOrder()])
  asking.signal.throwIfAborted()
  const answered = tiles.filter((tile) => tile !== undefined)
  if (!answered[0]) return undefined

  const answer: Answer = {
    text: '',
    by: answered[0].by,
    complete: tiles.every((tile) => tile?.complete),
    notes: [...new Set(answered.flatMap(({ notes }) => notes))],
  }
  const sections: string[] = []
  for (const [index, { region }] of pieces.entries()) {
    const tile = tiles[index]
    sections.push(
      tile
        ? heading(index, tile.complete ? '' : ', cut off') + tile.text
        : heading(index, ': the provider failed, so this is on-device OCR') +
            (await readRegion(parts, ledger, image, region, asking.signal)).text,
    )
  }
  if (answered.length < pieces.length)
    answer.notes.push(`${pieces.length - answered.length} of ${pieces.length} parts failed and are marked.`)
  return { ...answer, text: sections.join('\n\n') }
}

/** A failure is marked in the text, so that it does not discard the parts that were paid for. */
async function readRegion(
  parts: VisionParts,
  ledger: Ledger,
  image: StoredImage,
  region: Box,
  signal: AbortSignal,
): Promise<RegionText> {
  try {
    return { text: (await readOnDevice(parts, ledger, image, { region, signal })).text || '(no text)', complete: true }
  } catch (error) {
    return {
      text: `(not read, from y = ${region.y}: ${signal.aborted ? 'time ran out' : messageOf(error)})`,
      complete: false,
    }
  }
}
