import type { Answerer, Attempt } from '../../shared/api/attempt.ts'
import type { ReadingEvent, Selection } from '../../shared/api/vision.ts'
import type { EncodedImage, ImageLimits } from '../images/types.ts'

export interface Question {
  prompt: string
  /** Empty for a plain text call. The chain fits them to each provider's limits. */
  images: EncodedImage[]
  selection: Selection
  /** When the whole call must end, as `Date.now()` counts. Tiles of one image share it. */
  deadline: number
  signal: AbortSignal
  emit?: (event: ReadingEvent) => void
}

export interface ChainOutcome {
  /** Absent when every provider failed, the deadline passed or the caller left. */
  answer?: { text: string; by: Answerer; cutOff: boolean }
  attempts: Attempt[]
}

/** The user's providers, in order, as the reading pipeline sees them. */
export interface VisionChain {
  /**
   * The limits of the provider that would be asked first; undefined when none is set up or "this machine only" leaves none.
   * Throws when `selection` names a provider or address that is not the user's, or is ruled out.
   */
  imageLimits(selection: Selection): ImageLimits | undefined
  /** False while every provider is cooling down or has no working key, so that asking would only cost time. */
  worthAsking(): boolean
  /** Provider failures and a cancel do not throw: the attempts must reach the history. */
  ask(question: Question): Promise<ChainOutcome>
}
