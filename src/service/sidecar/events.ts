import { z } from 'zod'
import type { SidecarEvent } from '../../shared/api/hyper-protocol.ts'

const text = z.string().catch('')
const flag = z.boolean().catch(false)
const count = z.int().min(0).catch(0)
const media = z.array(z.object({ kind: text, url: text })).catch([])
const toolCall = z.object({ id: text, function: z.object({ name: text, arguments: text }) })

const eventSchema: z.ZodType<SidecarEvent> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('user'), text }),
  z.object({
    type: z.literal('delta'),
    channel: z.enum(['reasoning', 'content']),
    text,
    reset: flag,
    content_only: flag,
  }),
  z.object({
    type: z.literal('assistant'),
    content: text,
    reasoning: text,
    tool_calls: z.array(toolCall).catch([]),
    media,
    prompt_tokens: count,
    completion_tokens: count,
    cached_tokens: count,
  }),
  z.object({ type: z.literal('tool'), tool_call_id: text, name: text, output: text, media }),
  z.object({ type: z.literal('stop'), reason: text }),
])

/** hyper has no protocol version, so an event or a field that we do not know is dropped. */
export function parseEvent(params: unknown): SidecarEvent | undefined {
  const event = eventSchema.safeParse(params).data
  return event?.type === 'user' && isNoteToModel(event.text) ? undefined : event
}

/** hyper's hidden notes come as `user` events, also between turns. */
function isNoteToModel(said: string): boolean {
  return said.trimStart().startsWith('<tool_response>') && said.trimEnd().endsWith('</tool_response>')
}
