import { z } from 'zod'
import type { Answerer, Attempt } from './attempt.ts'
import { imageIdSchema } from './images.ts'

const partSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('image'), image: imageIdSchema }),
])

/** `arguments` is JSON text, as the model wrote it. */
const toolCallSchema = z.object({ id: z.string().min(1), name: z.string().min(1), arguments: z.string() })
export type ToolCall = z.infer<typeof toolCallSchema>

const messageSchema = z.discriminatedUnion('role', [
  z.object({ role: z.literal('user'), content: z.array(partSchema) }),
  z.object({ role: z.literal('assistant'), text: z.string(), toolCalls: z.array(toolCallSchema).default([]) }),
  z.object({
    role: z.literal('tool'),
    toolCallId: z.string().min(1),
    content: z.array(partSchema),
    isError: z.boolean().optional(),
  }),
])

/** `parameters` is a JSON Schema. */
const toolSchema = z.object({
  name: z.string().min(1),
  description: z.string().default(''),
  parameters: z.record(z.string(), z.unknown()),
})
export type ToolDefinition = z.infer<typeof toolSchema>

export const conversationSchema = z.object({
  system: z.string().optional(),
  messages: z.array(messageSchema).min(1),
  tools: z.array(toolSchema).default([]),
  /** Can only lower the provider's own cap. */
  maxTokens: z.int().min(1).optional(),
  provider: z.string().min(1).optional(),
  model: z.string().min(1).optional(),
})
export type Conversation = z.infer<typeof conversationSchema>

/** Tool calls come whole, after the text. */
export type ConverseEvent = { type: 'text'; text: string } | { type: 'toolCall'; call: ToolCall }

export interface ConverseResult {
  text: string
  toolCalls: ToolCall[]
  finish: 'stop' | 'tool_calls' | 'length'
  usage: { inputTokens?: number; outputTokens?: number }
  by: Answerer
  attempts: Attempt[]
}
