import type { ToolCall } from '../../shared/api/converse.ts'
import type { EncodedImage, ImageLimits } from '../images/types.ts'
import type { Trial } from './chain/trial.ts'
import type { Exchange } from './drivers/types.ts'
import { ProviderFailure } from './failure.ts'
import type { Provider } from './provider.ts'
import { ReplyText } from './reply.ts'

export interface Spoken {
  text: string
  toolCalls: ToolCall[]
  cutOff: boolean
}

/** With base64 on top, this stays under the smallest known cap on a request, which is 20 MB. */
const IMAGE_BYTES_PER_REQUEST = 14_000_000

export function limitsFor({ limits, preset }: Provider, imageCount: number): ImageLimits {
  const share = IMAGE_BYTES_PER_REQUEST / (preset.severalImages ? imageCount : 1)
  return { ...limits, maxBytes: Math.min(limits.maxBytes, Math.floor(share)) }
}

export function asQuestion(prompt: string, images: EncodedImage[]): Exchange {
  const pictures = images.map((image) => ({ type: 'image' as const, image }))
  return { messages: [{ role: 'user', content: [...pictures, { type: 'text', text: prompt }] }] }
}

/** One request to a model, with its reply cleaned and judged. */
export function talk(trial: Trial, exchange: Exchange, { streamed = true } = {}): Promise<Spoken> {
  return trial.send(sizeOf(exchange), async (link) => {
    const reply = new ReplyText(
      link.key,
      (text) => link.core.redactor.clean(text),
      (text) => streamed && trial.say(text),
    )
    const ending = await trial.provider.driver.talk?.(link, exchange, (text) => reply.add(text))
    if (!ending) throw new ProviderFailure('cannot_see', 'This kind of provider does not read images.')
    trial.count(ending)
    const { toolCalls = [], cutOff = false } = ending
    // A tool call that was cut off has broken arguments.
    const whole = (cutOff ? toolCalls.slice(0, -1) : toolCalls).map((call) => ({
      ...call,
      arguments: call.arguments || '{}',
    }))
    return { text: reply.finish({ ...ending, toolCalls: whole }), toolCalls: whole, cutOff }
  })
}

/** What leaves the machine, before it is wrapped in JSON and base64. */
function sizeOf({ system = '', tools, messages }: Exchange): { pixels: number; bytes: number } {
  const size = { pixels: 0, bytes: Buffer.byteLength(system + (tools?.length ? JSON.stringify(tools) : '')) }
  for (const message of messages) {
    if (message.role === 'assistant') {
      size.bytes += Buffer.byteLength(message.text + message.toolCalls.map((call) => call.arguments).join(''))
      continue
    }
    for (const part of message.content) {
      size.bytes += part.type === 'image' ? part.image.data.length : Buffer.byteLength(part.text)
      if (part.type === 'image') size.pixels += part.image.width * part.image.height
    }
  }
  return size
}
