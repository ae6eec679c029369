// How an image gets from the user to the service.
import { t } from 'i18next'
import PQueue from 'p-queue'
import sampleUrl from '../../../resources/sample.png'
import type { HistoryEntry } from '../../shared/api/history.ts'
import type { Box, StoredImage } from '../../shared/api/images.ts'
import type { Reading } from '../../shared/api/vision.ts'
import { CompanionError, hasCode } from '../../shared/errors.ts'
import { assertImageCount, assertImageSize } from '../../shared/limits.ts'
import { readReply } from '../../shared/protocol.ts'
import { navigate } from '../app/route.ts'
import { queryClient } from '../data/queries.ts'
import { settingsQuery } from '../data/settings.ts'
import { call, putImage, request } from '../host/index.ts'
import { ask } from './ask.ts'
import {
  changeItem,
  changeSession,
  findItem,
  newKey,
  removeItems,
  session,
  type Item,
  type Refusal,
  type Source,
  type Turn,
} from './session.ts'

const uploads = new PQueue({ concurrency: 1 })

export function addImages(sources: Source[], { review = false } = {}): void {
  if (sources.length === 0) return
  navigate('read')
  changeSession({ refusals: [] })
  const add = async (): Promise<void> => {
    assertImageCount(sources.length)
    // The tray hands images to a window that has just started or was hidden, and none may skip its review.
    const { window } = await call('settings.get', {}).catch(() => queryClient.fetchQuery(settingsQuery))
    const keys = sources.map((source) => addImage(source, review || window.reviewBeforeSending))
    changeSession({ selected: keys.find((key) => key !== undefined) ?? session.get().selected })
  }
  add().catch((error: unknown) => refuse({ error }))
}

/** Brings back an entry's first image with its answer. It asks nothing, since the image may never have left the machine. */
export function reopen({ images, kind, prompt, text, by, attempts, totalMs }: HistoryEntry): void {
  const image = images[0]!
  const textOnly = kind === 'ocr'
  navigate('read')
  const key =
    session.get().items.find((item) => item.image?.id === image.id)?.key ?? append({ name: image.name, image })
  changeSession({ selected: key, textOnly: textOnly || session.get().textOnly })
  if (!by || images.length > 1 || findItem(key)?.turns.some((turn) => turn.text === text)) return
  const source = by.provider === 'ocr' ? 'ocr' : 'provider'
  const reading: Reading = { text, by, source, complete: true, notes: [], cached: false, attempts, totalMs }
  const turn: Turn = { key: newKey(), state: 'done', textOnly, prompt: prompt || undefined, text, reading, cancel() {} }
  changeItem(key, ({ turns }) => ({ turns: [...turns, turn] }))
}

export async function sampleFile(): Promise<File> {
  return new File([await (await fetch(sampleUrl)).blob()], 'sample.png')
}

/** Ends a review. Only what is left after the blacking out is stored. */
export async function approve(key: number, file: File, hidden: Box[]): Promise<void> {
  const query = new URLSearchParams({ name: file.name, boxes: JSON.stringify(hidden) })
  const image =
    hidden.length === 0
      ? await putImage(file, file.name)
      : await request(`/v1/images/black-out?${query}`, { method: 'POST', body: file }, resultOf<StoredImage>)
  begin(key, image)
}

interface Preview {
  blob: Blob
  width: number
  height: number
  frames: number
}

/** Any format as a picture that a browser can show, without storing it. */
export function previewOf(file: File, signal: AbortSignal): Promise<Preview> {
  assertImageSize(file.size, file.name)
  const query = new URLSearchParams({ name: file.name })
  return request(`/v1/images/preview?${query}`, { method: 'POST', body: file, signal }, async (response) => {
    if (!response.ok) return resultOf(response)
    const fact = (name: string): number => Number(response.headers.get(`x-image-${name}`))
    return { blob: await response.blob(), width: fact('width'), height: fact('height'), frames: fact('frames') }
  })
}

async function resultOf<Result>(response: Response): Promise<Result> {
  return readReply<Result, never>(
    (async function* () {
      yield await response.text()
    })(),
  )
}

function addImage(source: Source, review: boolean): number | undefined {
  if (source instanceof File && review) return append({ name: source.name, review: { file: source, hidden: [] } })
  if (review) {
    // Downloading would store the picture before the user has seen it.
    refuse({ error: new CompanionError('forbidden', t('read.reviewNeedsFile')) })
    return undefined
  }
  const key = append({ name: source instanceof File ? source.name : source.url })
  const store = (): Promise<StoredImage> =>
    source instanceof File ? putImage(source, source.name) : call('images.fetch', source)
  uploads
    .add(async () => findItem(key) && begin(key, await store()))
    .catch((error: unknown) => {
      removeItems((item) => item.key === key)
      const mayPass = hasCode(error, 'service_down', 'busy', 'timeout', 'image_download_failed', 'worker_failed')
      refuse({ error, retry: mayPass ? () => changeSession({ selected: addImage(source, false) }) : undefined })
    })
  return key
}

function append(item: Omit<Item, 'key' | 'turns'>): number {
  const key = newKey()
  changeSession({ items: [...session.get().items, { ...item, key, turns: [] }] })
  return key
}

function begin(key: number, image: StoredImage): void {
  changeItem(key, () => ({ image, review: undefined }))
  ask(key, { textOnly: session.get().textOnly })
}

function refuse(refusal: Omit<Refusal, 'key'>): void {
  changeSession({ refusals: [...session.get().refusals, { ...refusal, key: newKey() }] })
}
