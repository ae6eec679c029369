// The images in the drop window. They outlive the page, so a reading goes on while the user looks elsewhere.
import type { Box, StoredImage } from '../../shared/api/images.ts'
import type { Reading } from '../../shared/api/vision.ts'
import { Store } from '../data/store.ts'

export interface Question {
  textOnly: boolean
  prompt?: string
  region?: Box
}

export interface Turn extends Question {
  key: number
  state: 'waiting' | 'reading' | 'done' | 'failed' | 'cancelled'
  text: string
  /** The stored cut-out of `region`. */
  crop?: string
  reading?: Reading
  error?: unknown
  cancel: () => void
}

/** A file, or the address of a picture that was dragged from a browser or pasted. */
export type Source = File | { url: string; typedByUser?: boolean }

export interface Item {
  key: number
  name: string
  /** Absent until the service has stored it. */
  image?: StoredImage
  /** While it waits for the user's approval; nothing is stored yet. */
  review?: { file: File; hidden: Box[] }
  turns: Turn[]
}

export interface Refusal {
  key: number
  error: unknown
  retry?: () => void
}

interface Session {
  items: Item[]
  selected?: number
  refusals: Refusal[]
  /** New images go to on-device OCR alone. */
  textOnly: boolean
}

export const session = new Store<Session>({ items: [], refusals: [], textOnly: false })

let lastKey = 0
export const newKey = (): number => ++lastKey

export function changeSession(change: Partial<Session>): void {
  session.set({ ...session.get(), ...change })
}

export function findItem(key: number): Item | undefined {
  return session.get().items.find((item) => item.key === key)
}

export function changeItem(key: number, change: (item: Item) => Partial<Item>): void {
  changeSession({ items: session.get().items.map((item) => (item.key === key ? { ...item, ...change(item) } : item)) })
}

export function removeItems(unwanted: (item: Item) => boolean): void {
  const { items, selected } = session.get()
  for (const turn of items.filter(unwanted).flatMap(({ turns }) => turns)) turn.cancel()
  const position = items.findIndex(({ key }) => key === selected)
  const kept = items.filter((item) => !unwanted(item))
  const next = items.slice(position).find((item) => !unwanted(item)) ?? kept.at(-1)
  changeSession({ items: kept, selected: next?.key })
}

export function dismissRefusal(key: number): void {
  changeSession({ refusals: session.get().refusals.filter((refusal) => refusal.key !== key) })
}

export const isUnderWay = ({ state }: Turn): boolean => state === 'waiting' || state === 'reading'
