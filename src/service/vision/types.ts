import type { Answerer, Attempt } from '../../shared/api/attempt.ts'
import type { Core } from '../core/index.ts'
import type { History } from '../history/history.ts'
import type { ImageStore } from '../history/image-store.ts'
import type { Pins } from '../history/pins.ts'
import type { ImageEngine } from '../images/types.ts'
import type { Ocr } from '../ocr/index.ts'
import type { VisionChain } from '../providers/types.ts'

export interface VisionParts {
  core: Core
  engine: ImageEngine
  images: ImageStore
  history: History
  pins: Pins
  ocr: Ocr
  chain: VisionChain
}

export interface Answer {
  text: string
  by: Answerer
  complete: boolean
  notes: string[]
}

/** What one request gathers on its way, for its history entry. */
export interface Ledger {
  attempts: Attempt[]
  toCache: Record<string, unknown>
}
