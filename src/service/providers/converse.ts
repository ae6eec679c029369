import { LRUCache } from 'lru-cache'
import type { Conversation, ConverseEvent, ConverseResult } from '../../shared/api/converse.ts'
import type { Call } from '../core/index.ts'
import type { ImageStore } from '../history/image-store.ts'
import type { EncodedImage, ImageLimits } from '../images/types.ts'
import type { Trial } from './chain/trial.ts'
import type { Message, Part } from './drivers/types.ts'
import type { ProviderParts } from './parts.ts'
import { runRecorded } from './recorded-call.ts'
import { limitsFor, talk, type Spoken } from './talk.ts'

export type Converse = (
  conversation: Conversation,
  call: Call<ConverseEvent>,
  images: ImageStore,
) => Promise<ConverseResult>

const RECORDED_PROMPT_LENGTH = 2000

export function createConverse(parts: ProviderParts): Converse {
  const { roster, engine } = parts
  /** Every step of a turn sends the same images again. */
  const rendered = new LRUCache<string, EncodedImage>({
    maxSize: 40_000_000,
    sizeCalculation: ({ data }) => data.length,
    ttl: 5 * 60_000,
    ttlAutopurge: true,
  })

  return async ({ system, messages, tools, maxTokens, ...selection }, { caller, signal, emit }, store) => {
    const candidates = roster.require(
      'converse',
      selection,
      'Add an OpenAI-style or Anthropic-style one with "dsh-companion provider add".',
    )
    const given = messages.flatMap((message) => ('content' in message ? message.content : []))
    const ids = given.flatMap((part) => (part.type === 'image' ? part.image : []))
    const images = [...new Set(ids)].map((id) => store.info(id))

    async function render(id: string, limits: ImageLimits, until: AbortSignal): Promise<EncodedImage> {
      const key = JSON.stringify([store.info(id).id, limits])
      const image = rendered.get(key) ?? (await engine.render(await store.open(id), limits, until))
      rendered.set(key, image)
      return image
    }

    async function withPictures(limits: ImageLimits, until: AbortSignal): Promise<Message[]> {
      const toPart = async (part: (typeof given)[number]): Promise<Part> =>
        part.type === 'text' ? part : { type: 'image', image: await render(part.image, limits, until) }
      return Promise.all(
        messages.map(async (message) =>
          'content' in message ? { ...message, content: await Promise.all(message.content.map(toPart)) } : message,
        ),
      )
    }

    // An evicted or damaged image is the caller's to mend, so it must fail as itself and not as a provider.
    await withPictures(limitsFor(candidates[0]!.provider, ids.length), signal)
    const perform = async (trial: Trial): Promise<Spoken> =>
      talk(trial, {
        system,
        tools,
        maxTokens,
        messages: await withPictures(limitsFor(trial.provider, ids.length), trial.signal),
      })

    const asked = messages.findLast((message) => message.role === 'user')?.content ?? []
    const prompt = asked
      .flatMap((part) => (part.type === 'text' ? part.text : []))
      .join('\n')
      .slice(0, RECORDED_PROMPT_LENGTH)
      .toWellFormed()
    let withdrawn = false
    const { text, toolCalls, cutOff, by, attempts } = await runRecorded(
      parts,
      { caller, kind: 'route', images, prompt },
      {
        candidates,
        signal,
        perform,
        irrevocable: true,
        emit(event) {
          withdrawn ||= event.type === 'reset'
          if (event.type === 'text' && !withdrawn) emit(event)
        },
      },
    )
    for (const call of toolCalls) emit({ type: 'toolCall', call })
    const { inputTokens, outputTokens } = attempts.find(({ status }) => status === 'ok') ?? {}
    const finish = toolCalls.length > 0 ? 'tool_calls' : cutOff ? 'length' : 'stop'
    return { text, toolCalls, finish, usage: { inputTokens, outputTokens }, by, attempts }
  }
}
