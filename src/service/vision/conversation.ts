import { LRUCache } from 'lru-cache'
import type { Attempt } from '../../shared/api/attempt.ts'
import type { ConversationReading } from '../../shared/api/vision.ts'
import { CompanionError, hasCode, messageOf } from '../../shared/errors.ts'
import { withNotes } from '../../shared/reading.ts'
import type { Call } from '../core/index.ts'
import type { Describer } from './describer.ts'
import { cacheKey } from './ledger.ts'
import type { VisionParts } from './types.ts'

export interface ConversationRequest {
  image: string
  conversation: string
  turn: string
}

/** For each image that has a stand-in: how many turns could have tried again. A change of providers starts anew. */
const chances = new LRUCache<string, number | 'refused'>({ max: 2000 })

/** Gives a conversation the same text for an image every time, so that the model's prompt cache holds. */
export async function readInConversation(
  { core, images, pins }: VisionParts,
  describer: Describer,
  { image, conversation, turn }: ConversationRequest,
  call: Call,
): Promise<ConversationReading> {
  const { id } = images.info(image)
  const pinned = pins.get(id, conversation)
  const retryKey = cacheKey(id, conversation, core.settings.current.providers)
  if (pinned && (pinned.final || pinned.turn === turn || !describer.canImprove(id) || !takesChance(retryKey))) {
    return { text: pinned.text, final: pinned.final }
  }
  const { attempts, ...fresh } = await read(describer, id, call)
  if (isRefusal(attempts)) chances.set(retryKey, 'refused')
  // Read again after the wait: a parallel request of this conversation may have pinned its own.
  const earlier = pins.get(id, conversation)
  const { text, final } = earlier && (earlier.final || !fresh.final) ? earlier : fresh
  pins.set(id, conversation, { text, final, turn })
  return { text, final }
}

/** The 1st, 2nd, 4th, 8th…, or an image that always fails would be uploaded and paid for with every turn. */
function takesChance(key: string): boolean {
  const before = chances.get(key) ?? 0
  if (before === 'refused') return false
  chances.set(key, before + 1)
  return Number.isInteger(Math.log2(before + 1))
}

function isRefusal(attempts: Attempt[]): boolean {
  const failures = attempts.filter(({ status }) => status !== 'ok')
  return failures.length > 0 && failures.every(({ failure }) => failure === 'moderation')
}

async function read(
  describer: Describer,
  id: string,
  call: Call,
): Promise<ConversationReading & { attempts: Attempt[] }> {
  try {
    const reading = await describer.describe({ images: [id] }, { ...call, emit: () => {} })
    return { text: withNotes(reading), final: reading.source !== 'stand-in', attempts: reading.attempts }
  } catch (error) {
    if (error instanceof CompanionError && error.code === 'provider_failed') {
      const text = `(The image could not be read; do not retry in this turn. ${messageOf(error)})`
      return { text, final: false, attempts: (error.details?.attempts as Attempt[] | undefined) ?? [] }
    }
    if (hasCode(error, 'image_damaged')) return { text: `(${messageOf(error)})`, final: true, attempts: [] }
    throw error
  }
}
