// The JSON-RPC methods and events of `hyper --sidecar`, in its own spelling.
import { z } from 'zod'

const text = z.string().optional()

const contentPartSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  /** `image_url` is a plain string, unlike OpenAI's; `url` is its alias. */
  z.object({ type: z.literal('image'), image_url: text, url: text, mime: text }),
  z.object({ type: z.literal('video'), video_url: z.string() }),
  z.object({ type: z.literal('audio'), audio_url: z.string(), mime: text }),
  z.object({ type: z.literal('file'), file_url: z.string(), name: z.string() }),
])
export type ContentPart = z.infer<typeof contentPartSchema>

const message = { prompt: text, text, content_parts: z.array(contentPartSchema).optional() }
const editorFile = z.object({ path: z.string(), line: z.int().optional(), selection: text })
const turn = { ...message, editor: z.object({ active: text, files: z.array(editorFile) }).optional() }

/** Fields that are not named here pass through, for a newer hyper. */
function request<Name extends string, Shape extends z.ZodRawShape>(
  name: Name,
  shape: Shape,
): z.ZodObject<{ method: z.ZodLiteral<Name>; params: z.ZodObject<Shape, z.core.$loose> }> {
  return z.object({ method: z.literal(name), params: z.looseObject(shape) })
}

export const sidecarRequestSchema = z.discriminatedUnion('method', [
  request('session.open', {
    session: text,
    workspace: text,
    mode: z.enum(['chat', 'agent', 'think', 'code']).optional(),
  }),
  request('session.list', { search: text, channel: text }),
  request('session.resume', { session: text, search: text }),
  request('session.new', { title: text }),
  request('session.title', { title: z.string(), session: text }),
  request('session.delete', { session: text, sessions: z.array(z.string()).optional() }),
  request('session.status', {}),
  request('session.history', {}),
  request('session.context', {}),
  request('session.compress', {}),
  request('session.subagent', { id: z.string() }),
  request('session.user_edit', { path: z.string(), kind: text, bytes: z.int().optional(), sha256: text }),
  request('slash', { text: z.string() }),
  request('turn.start', turn),
  request('turn.queue', turn),
  request('turn.steer', turn),
  request('turn.abort', {}),
  request('channel.list', {}),
  request('channel.inbound', {
    ...message,
    channel: text,
    channel_id: text,
    sender_id: text,
    sender_name: text,
    session: text,
    session_id: text,
    meta: z.record(z.string(), z.unknown()).optional(),
  }),
])
export type SidecarRequest = z.infer<typeof sidecarRequestSchema>
export type SidecarMethod = SidecarRequest['method']

interface SessionRow {
  id: string
  mode: string
  workspace: string
  channel: string
  title?: string
  /** In seconds. */
  mtime: number
  events: number
  preview?: string
}

/** `aborted` when the call was held until its turn ended; the others when a turn was already running. */
interface TurnResult {
  aborted?: boolean
  queued?: true
  n?: number
  steered?: true
}

export interface SlashResult extends TurnResult {
  text?: string
  session?: string
  title?: string
  mode?: string
  cleared?: number
}

interface Results {
  'session.open': { session: string; channel: string }
  'session.list': { sessions: SessionRow[] }
  /** With no match there is `text` and no `session`. */
  'session.resume': { session?: string; title?: string; text?: string }
  'session.new': { session: string; from: string; title: string }
  'session.title': { text: string }
  'session.delete': { deleted: string[]; session: string }
  'session.status': { text: string }
  'session.history': { text: string }
  'session.context': { text: string }
  'session.compress': { text: string }
  'session.subagent': {
    id: string
    description: string
    type: string
    status: string | null
    summary: string
    key_paths: string[]
    error: string | null
    events: unknown[]
  }
  'session.user_edit': { path: string }
  slash: SlashResult
  'turn.start': TurnResult
  'turn.queue': TurnResult
  'turn.steer': TurnResult
  'turn.abort': object
  'channel.list': { channels: unknown[] }
  'channel.inbound': SlashResult
}

export type SidecarResult<Name extends SidecarMethod = SidecarMethod> = { ok: true } & Results[Name]

export interface Media {
  kind: string
  url: string
}

interface ToolCall {
  id: string
  function: { name: string; arguments: string }
}

export interface AssistantEvent {
  type: 'assistant'
  content: string
  reasoning: string
  tool_calls: ToolCall[]
  media: Media[]
  prompt_tokens: number
  completion_tokens: number
  cached_tokens: number
}

/** The events that make up a turn. What hyper leaves out as empty is filled in. */
export type SidecarEvent =
  | { type: 'user'; text: string }
  | { type: 'delta'; channel: 'reasoning' | 'content'; text: string; reset: boolean; content_only: boolean }
  | AssistantEvent
  | { type: 'tool'; tool_call_id: string; name: string; output: string; media: Media[] }
  | { type: 'stop'; reason: string }
