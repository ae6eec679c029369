import type { ToolCall } from '../../../shared/api/converse.ts'
import { ProviderFailure } from '../failure.ts'
import { requestEvents, requestJson } from './http.ts'
import { Base64 } from './json-body.ts'
import type { Driver, Ending, Endpoint, Exchange, Link, Part } from './types.ts'

interface Delta {
  content?: string | { type?: string; text?: string }[] | null
  reasoning?: string | null
  reasoning_content?: string | null
  refusal?: string | null
  tool_calls?: { index?: number; id?: string; function?: { name?: string; arguments?: string } }[] | null
}

/** A whole reply, or one event of a stream. */
interface Completion {
  choices?: { delta?: Delta; message?: Delta; finish_reason?: string | null }[]
  usage?: { prompt_tokens?: number; completion_tokens?: number } | null
}

interface ModelRow {
  id: string
  input_modalities?: string[]
  architecture?: { input_modalities?: string[] }
}

/** Optional fields that a model has refused by name, so that they are not sent to it again. */
const refusedFields = new Map<string, string[]>()

/** Base URLs that were given without the `/v1` under which their server answers. */
const lackingVersion = new Set<string>()

/** Finish reasons that spoil a reply. Each vendor has words of its own, and gateways pass them on. */
const FILTERED = /content_filter|sensitive|safety|recitation/i
const BROKEN = /error|abort|insufficient_system_resource/i
const CUT_OFF = /length|max_tokens|context_window/i

/** Gemini 3 refuses a past tool call without the signature of its thinking, or this documented stand-in. */
const GEMINI_SIGNATURE = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } }

/** OpenAI's chat completions, which SenseNova, DeepSeek and most others speak too. */
export const openai: Driver = {
  converses: true,

  async talk(link, exchange, onText) {
    const route = `${link.endpoint.baseUrl} ${link.model}`
    let refused = refusedFields.get(route) ?? []
    for (;;) {
      const fields = optionalFields(link.endpoint, exchange, refused)
      try {
        const ending = await atApiRoot(link, (root) => complete(link, root, exchange, fields, onText))
        refusedFields.set(route, refused)
        return ending
      } catch (error) {
        const complaint = error instanceof ProviderFailure && error.reason === 'bad_input' ? error.message : ''
        const named = Object.keys(fields).filter((field) => complaint.includes(field))
        if (named.length === 0) throw error
        refused = [...refused, ...named]
      }
    }
  },

  async models(link) {
    const data = await atApiRoot(link, async (root) => {
      const list = await requestJson<{ data?: ModelRow[] | null }>(link, { path: `${root}/models` })
      if (list.data === undefined) throw new ProviderFailure('wrong_address', 'The reply holds no list of models.')
      return list.data
    })
    return (data ?? []).map(({ id, architecture, input_modalities: inputs = architecture?.input_modalities }) => ({
      id: id.replace(/^models\//, ''),
      sees: inputs?.includes('image'),
    }))
  },
}

/** Some tools want an address with `/v1` and some without, and some servers have none, so only asking tells. */
async function atApiRoot<Reply>(
  { endpoint: { baseUrl } }: Link,
  request: (root: string) => Promise<Reply>,
): Promise<Reply> {
  if (lackingVersion.has(baseUrl)) return request('/v1')
  const isAbsent = (error: unknown): boolean => error instanceof ProviderFailure && error.reason === 'wrong_address'
  return request('').catch(async (error: unknown) => {
    if (!isAbsent(error) || /[^/]\/v\d/.test(baseUrl)) throw error
    const reply = await request('/v1').catch((second: unknown) => Promise.reject(isAbsent(second) ? error : second))
    lackingVersion.add(baseUrl)
    return reply
  })
}

function optionalFields(
  { preset, stream, maxTokens }: Endpoint,
  exchange: Exchange,
  refused: string[],
): Record<string, unknown> {
  const tokenField = refused.includes('max_tokens') ? 'max_completion_tokens' : preset.tokenField
  const fields = {
    [tokenField]: Math.min(maxTokens, exchange.maxTokens ?? Infinity),
    ...preset.noThinking,
    ...(stream && { stream_options: { include_usage: true } }),
  }
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !refused.includes(name)))
}

async function complete(
  link: Link,
  root: string,
  exchange: Exchange,
  fields: Record<string, unknown>,
  onText: (text: string) => void,
): Promise<Ending> {
  const { endpoint, model } = link
  const tools = exchange.tools?.length
    ? exchange.tools.map((tool) => ({ type: 'function', function: tool }))
    : undefined
  const body = { model, messages: toMessages(endpoint, exchange), tools, stream: endpoint.stream, ...fields }
  // SenseNova's older API is given by its whole address.
  const path = endpoint.baseUrl.endsWith('/chat-completions') ? '' : `${root}/chat/completions`

  const toolCalls: ToolCall[] = []
  const ending: Ending = { toolCalls }
  const openCalls = new Map<number, ToolCall>()
  let finish = ''
  const ended = await requestEvents<Completion>(link, { path, body }, ({ choices, usage }) => {
    const choice = choices?.[0]
    const { content, reasoning, reasoning_content, refusal, tool_calls } = choice?.delta ?? choice?.message ?? {}
    finish = choice?.finish_reason || finish
    if (refusal || FILTERED.test(finish)) {
      throw new ProviderFailure('moderation', "The provider's content filter stopped the reply.")
    }
    const speaks = Boolean(content || reasoning || reasoning_content || tool_calls?.length)
    if (speaks) link.alive()
    ending.reasoned ||= Boolean(reasoning || reasoning_content)
    ending.inputTokens = usage?.prompt_tokens ?? ending.inputTokens
    ending.outputTokens = usage?.completion_tokens ?? ending.outputTokens
    for (const { type = 'text', text } of Array.isArray(content) ? content : [{ text: content }]) {
      if (text && !/reason|think/.test(type)) onText(text)
    }
    for (const { index = 0, id, function: piece } of tool_calls ?? []) {
      let call = openCalls.get(index)
      // Some servers number every call 0, and only a new id shows that another has begun.
      if (!call || (id && id !== call.id)) {
        call = { id: id || `call_${crypto.randomUUID().slice(0, 8)}`, name: '', arguments: '' }
        openCalls.set(index, call)
        toolCalls.push(call)
      }
      call.name ||= piece?.name ?? ''
      call.arguments += piece?.arguments ?? ''
    }
    // A server may name a reason in every chunk, so one that still says something is not the last.
    return finish !== '' && !speaks
  })
  if (BROKEN.test(finish)) throw new ProviderFailure('server', 'The provider failed midway.')
  return { ...ending, cutOff: CUT_OFF.test(finish) || (!finish && !ended) }
}

function toMessages({ imageMode, kind }: Endpoint, { system, messages }: Exchange): unknown[] {
  const toPart = (part: Part): unknown => {
    if (part.type === 'text') return part
    return imageMode === 'image_base64'
      ? { type: 'image_base64', image_base64: new Base64(part.image) }
      : { type: 'image_url', image_url: { url: Base64.dataUrl(part.image) } }
  }
  const textOf = (parts: Part[]): string => parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n')
  const fromUser = (parts: Part[]): unknown => {
    if (parts.every(({ type }) => type === 'text')) return { role: 'user', content: textOf(parts) }
    // Zhipu refuses a message with no text.
    return {
      role: 'user',
      content: [...parts.map(toPart), ...(textOf(parts) ? [] : [{ type: 'text', text: '(image)' }])],
    }
  }

  const wire: unknown[] = system ? [{ role: 'system', content: system }] : []
  const toolImages: Part[] = []
  for (const [index, message] of messages.entries()) {
    if (message.role === 'user') wire.push(fromUser(message.content))
    else if (message.role === 'assistant') {
      const calls = message.toolCalls.map(({ id, ...call }) => ({
        id,
        type: 'function',
        function: call,
        ...(kind === 'gemini' && GEMINI_SIGNATURE),
      }))
      wire.push({ role: 'assistant', content: message.text, tool_calls: calls.length > 0 ? calls : undefined })
    } else {
      // Only a user message may hold images, and it may not come between the results of one step.
      const images = message.content.filter(({ type }) => type === 'image')
      if (images.length > 0)
        toolImages.push({ type: 'text', text: `From the tool call ${message.toolCallId}:` }, ...images)
      wire.push({ role: 'tool', tool_call_id: message.toolCallId, content: textOf(message.content) || '(no text)' })
      if (toolImages.length > 0 && messages[index + 1]?.role !== 'tool') wire.push(fromUser(toolImages.splice(0)))
    }
  }
  return wire
}
