import type { Conversation } from '../../../shared/api/converse.ts'
import type { Block, ImageRef, Message, ModelRequest } from '../dsh.ts'
import { textIn } from '../images/blocks.ts'

type Turn = Conversation['messages'][number]
type Part = Extract<Turn, { role: 'user' }>['content'][number]
type IdOf = (ref: ImageRef) => string

/** A request of dsh in the service's words. Another model's reasoning is left out. */
export function toConversation({ system, messages, tools = [], maxTokens }: ModelRequest, idOf: IdOf): Conversation {
  const instructions = messages.filter(({ role }) => role === 'system').map(({ content }) => textIn(content))
  return {
    system: [system, ...instructions].filter(Boolean).join('\n\n') || undefined,
    messages: messages.flatMap((message) => toTurns(message, idOf)),
    tools,
    maxTokens,
  }
}

function toTurns({ role, content, toolCallId, isError }: Message, idOf: IdOf): Turn[] {
  if (role === 'system') return []
  if (role === 'assistant') {
    const toolCalls = content.filter((block) => block.type === 'tool-call')
    const text = textIn(content)
    return text || toolCalls.length > 0 ? [{ role, text, toolCalls }] : []
  }
  const parts = toParts(content, idOf)
  if (role === 'tool' && toolCallId) return [{ role, toolCallId, isError, content: parts }]
  const results = content
    .filter((block) => block.type === 'tool-result')
    .flatMap((result) => toTurns({ ...result, role: 'tool' }, idOf))
  return parts.length > 0 ? [...results, { role: 'user', content: parts }] : results
}

function toParts(blocks: Block[], idOf: IdOf): Part[] {
  return blocks.flatMap((block): Part[] => {
    if (block.type === 'image' && !block.offloaded) return [{ type: 'image', image: idOf(block.attachment) }]
    return block.type === 'text' && block.text ? [{ type: 'text', text: block.text }] : []
  })
}
