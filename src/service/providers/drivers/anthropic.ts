import type { ToolCall } from '../../../shared/api/converse.ts'
import { ProviderFailure } from '../failure.ts'
import { parseJson, requestEvents, requestJson } from './http.ts'
import { Base64 } from './json-body.ts'
import type { Driver, Ending, Link, Message, Part } from './types.ts'

interface Block {
  type: string
  text?: string
  id?: string
  name?: string
  input?: unknown
}

interface Usage {
  input_tokens?: number
  output_tokens?: number
}

/** A whole message, or one event of a stream. */
interface Event {
  type?: string
  content?: Block[]
  stop_reason?: string | null
  usage?: Usage
  message?: { usage?: Usage }
  content_block?: Block
  delta?: { text?: string; partial_json?: string; stop_reason?: string | null }
}

/** Anthropic's Messages API. */
export const anthropic: Driver = {
  converses: true,

  async talk(link, { system, messages, tools = [], maxTokens = Infinity }, onText) {
    const { endpoint, model } = link
    const body = {
      model,
      system: system || undefined,
      // It joins neighbouring messages of one role itself, but refuses an empty one.
      messages: messages.map(toMessage).filter(({ content }) => content.length > 0),
      tools:
        tools.length > 0 ? tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })) : undefined,
      max_tokens: Math.min(endpoint.maxTokens, maxTokens),
      stream: endpoint.stream,
    }
    const toolCalls: ToolCall[] = []
    const ending: Ending = { toolCalls }
    let stop = ''
    const open = ({ type, text, id = '', name = '', input }: Block, whole: boolean): void => {
      if (type === 'text' && text) onText(text)
      if (type === 'thinking') ending.reasoned = true
      if (type === 'tool_use') toolCalls.push({ id, name, arguments: whole ? JSON.stringify(input) : '' })
    }
    const ended = await requestEvents<Event>(
      link,
      { path: '/v1/messages', headers: headersOf(link), body },
      (event) => {
        const { delta, message, usage = message?.usage } = event
        if (delta || event.content_block) link.alive()
        stop = event.stop_reason ?? delta?.stop_reason ?? stop
        ending.inputTokens = usage?.input_tokens || ending.inputTokens
        ending.outputTokens = usage?.output_tokens || ending.outputTokens
        for (const block of event.content ?? []) open(block, true)
        if (event.content_block) open(event.content_block, false)
        if (delta?.text) onText(delta.text)
        const call = toolCalls.at(-1)
        if (call) call.arguments += delta?.partial_json ?? ''
        return stop !== ''
      },
    )
    if (stop === 'refusal') throw new ProviderFailure('moderation', "The provider's content filter stopped the reply.")
    return { ...ending, cutOff: stop === 'max_tokens' || stop === 'model_context_window_exceeded' || (!stop && !ended) }
  },

  async models(link) {
    const request = { path: '/v1/models', query: { limit: '1000' }, headers: headersOf(link) }
    const { data = [] } = await requestJson<{ data?: { id: string }[] }>(link, request)
    return data.map(({ id }) => ({ id }))
  },
}

function headersOf({ key }: Link): Record<string, string> {
  return { 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }
}

function toMessage(message: Message): { role: string; content: unknown[] } {
  if (message.role === 'user') return { role: 'user', content: toBlocks(message.content) }
  if (message.role === 'tool') {
    const { toolCallId, content, isError } = message
    return {
      role: 'user',
      content: [
        { type: 'tool_result', tool_use_id: toCallId(toolCallId), content: toBlocks(content), is_error: isError },
      ],
    }
  }
  const calls = message.toolCalls.map(({ id, name, arguments: text }) => ({
    type: 'tool_use',
    id: toCallId(id),
    name,
    input: parseJson(text) ?? {},
  }))
  return { role: 'assistant', content: [...toBlocks([{ type: 'text', text: message.text }]), ...calls] }
}

function toBlocks(parts: Part[]): unknown[] {
  return parts.flatMap((part): unknown[] => {
    if (part.type === 'text') return part.text.trim() ? [part] : []
    return [
      { type: 'image', source: { type: 'base64', media_type: part.image.mediaType, data: new Base64(part.image) } },
    ]
  })
}

/** Earlier turns may come from a model whose ids hold dots or colons, which this API refuses. */
function toCallId(id: string): string {
  return id.replaceAll(/[^\w-]/g, '_')
}
