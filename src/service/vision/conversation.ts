import type { ConversationReading } from '../../shared/api/vision.ts'
import { hasCode, messageOf } from '../../shared/errors.ts'
import { withNotes } from '../../shared/reading.ts'
import type { Call } from '../core/index.ts'
import type { Describer } from './describer.ts'
import type { VisionParts } from './types.ts'

export interface ConversationRequest {
  image: string
  conversation: string
  turn: string
}

/** Gives a conversation the same text for an image every time, so that the model's prompt cache holds. */
export async function readInConversation(
  { images, pins }: VisionParts,
  describer: Describer,
  { image, conversation, turn }: ConversationRequest,
  call: Call,
): Promise<ConversationReading> {
  const { id } = images.info(image)
  const pinned = pins.get(id, conversation)
  if (pinned && (pinned.final || pinned.turn === turn || !describer.canImprove(id))) {
    return { text: pinned.text, final: pinned.final }
  }
  const fresh = await read(describer, id, call)
  // Read again after the wait: a parallel request of this conversation may have pinned its own.
  const earlier = pins.get(id, conversation)
  const { text, final } = earlier && (earlier.final || !fresh.final) ? earlier : fresh
  pins.set(id, conversation, { text, final, turn })
  return { text, final }
}

async function read(describer: Describer, id: string, call: Call): Promise<ConversationReading> {
  try {
    const reading = await describer.describe({ images: [id] }, { ...call, emit: () => {} })
    return { text: withNotes(reading), final: reading.source !== 'stand-in' }
  } catch (error) {
    if (hasCode(error, 'provider_failed')) {
      return { text: `(The image could not be read; do not retry in this turn. ${messageOf(error)})`, final: false }
    }
    if (hasCode(error, 'image_damaged')) return { text: `(${messageOf(error)})`, final: true }
    throw error
  }
}
