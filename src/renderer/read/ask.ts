import PQueue from 'p-queue'
import type { Reading, ReadingEvent } from '../../shared/api/vision.ts'
import { call } from '../host/index.ts'
import { changeItem, findItem, newKey, type Question, type Turn } from './session.ts'

// Of a browser's six connections, one carries events and two stay free for uploads and pages.
const readings = new PQueue({ concurrency: 3 })

interface AskOptions {
  /** The turn whose place this one takes. */
  replace?: number
  fresh?: boolean
}

export function ask(
  itemKey: number,
  { textOnly, prompt, region }: Question,
  { replace, fresh }: AskOptions = {},
): void {
  const image = findItem(itemKey)?.image
  if (!image) return
  const controller = new AbortController()
  const { signal } = controller
  const question = { textOnly, prompt, region }
  const turn: Turn = {
    ...question,
    key: replace ?? newKey(),
    state: 'waiting',
    text: '',
    cancel: () => controller.abort(),
  }
  const update = (change: (current: Turn) => Partial<Turn>): void =>
    changeItem(itemKey, ({ turns }) => ({
      turns: turns.map((current) => (current.cancel === turn.cancel ? { ...current, ...change(current) } : current)),
    }))
  const onEvent = (event: ReadingEvent): void =>
    update(({ text }) => ({ text: event.type === 'text' ? text + event.text : '' }))

  changeItem(itemKey, ({ turns }) => ({
    turns: replace ? turns.map((old) => (old.key === replace ? turn : old)) : [...turns, turn],
  }))
  const read = async (): Promise<Reading> => {
    update(() => ({ state: 'reading' }))
    if (textOnly) return readText(image.id, question, fresh, signal)
    const subject = region ? (await call('pixels.crop', { image: image.id, region }, { signal })).image : image
    if (region) update(() => ({ crop: subject.id }))
    return call('vision.describe', { images: [subject.id], prompt, fresh }, { signal, onEvent })
  }
  // A question goes ahead of dropped images that are still waiting.
  readings.add(read, { signal, priority: prompt || region ? 1 : 0 }).then(
    (reading) => update(() => ({ state: 'done', text: reading.text, reading })),
    (error: unknown) => update(() => (signal.aborted ? { state: 'cancelled' } : { state: 'failed', error })),
  )
}

async function readText(
  image: string,
  { region }: Question,
  fresh: boolean | undefined,
  signal: AbortSignal,
): Promise<Reading> {
  const startedAt = performance.now()
  const { text } = await call('vision.ocr', { image, region, fresh }, { signal })
  const by = { provider: 'ocr', kind: 'ocr', model: '' }
  const totalMs = performance.now() - startedAt
  return { text, by, source: 'ocr', complete: true, notes: [], cached: false, attempts: [], totalMs }
}
