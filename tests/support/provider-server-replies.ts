// The bodies that the provider stand-in sends.
import type { ServerResponse } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ProviderRequest } from './provider-server-requests.ts'

export interface Reply {
  /** The answer; a list is streamed piece by piece. */
  text?: string | string[]
  reasoning?: string
  toolCalls?: { id?: string; name: string; arguments: unknown }[]
  /** An OpenAI finish reason, such as `length`. */
  finish?: string
  sources?: { url: string; title: string; snippet: string; publishedAt?: string }[]
  /** Before the first byte. */
  delayMs?: number
  /** Holds the reply until this settles. */
  after?: Promise<unknown>
  /** Never answers. */
  hang?: boolean
  /** Between the pieces of a stream. */
  gapMs?: number
  /** What a stream does after its text, in place of ending well. An object is sent as a last event. */
  midway?: 'hang' | 'drop' | 'end' | 'end-late' | 'drop-finished' | 'hang-finished' | object
  /** False sends one JSON body even when a stream was asked for. */
  stream?: boolean
  /** With `status` or `body`, exactly that is sent: text and bytes as they are, anything else as JSON. */
  status?: number
  body?: unknown
  headers?: Record<string, string>
  refuseKey?: boolean
  models?: string[]
}

const failure = (status, code, message, type?) => ({ status, body: { error: { type, code, message } } })

/** Documented failures, ready for `server.next`. */
export const errors = {
  unauthorized: failure(401, 'invalid_api_key', 'Incorrect API key provided.', 'invalid_request_error'),
  rateLimited: failure(429, 'rate_limit_exceeded', 'Rate limit reached for requests.'),
  noQuota: failure(
    429,
    'insufficient_quota',
    'You exceeded your current quota, please check your plan and billing details.',
  ),
  server: failure(500, null, 'The server had an error.', 'internal_server_error'),
  moderation: failure(400, 'data_inspection_failed', 'Input data may contain inappropriate content.'),
  unknownModel: failure(404, '5', 'model is not found', 'not_found_error'),
  sensenovaKey: failure(401, 16, 'Forbidden'),
  sensenovaRate: failure(429, 'insufficient_quota', 'inference exceeds tpm/rpm limit', 'quota_exceeded_error'),
  sensenovaSpent: failure(429, '8', 'token plan entitlement exhausted', 'quota_exceeded_error'),
  /** MiniMax fails with HTTP 200: 1004 key, 1002 rate, 1008 and 2056 quota, 1026 moderation, 1033 system. */
  minimax: (code, message = 'failed') => ({
    status: 200,
    body: { base_resp: { status_code: code, status_msg: message } },
  }),
}

const DEFAULT_TEXT = 'A picture, as the stand-in provider reads it.'
const DEFAULT_SOURCES = [
  { url: 'https://example.com/first', title: 'First result', snippet: 'About the query.', publishedAt: '2026-05-01' },
  { url: 'https://example.org/second', title: 'Second result', snippet: 'More about it.' },
]
const success = { base_resp: { status_code: 0, status_msg: 'success' } }
const usage = { prompt_tokens: 120, completion_tokens: 30 }

export async function respond(request: ProviderRequest, reply: Reply, response: ServerResponse, left: AbortSignal) {
  const send = ({ status = 200, body = { error: { message: `Failed with ${status}.` } }, headers }: Reply) => {
    const type = typeof body === 'string' ? 'text/html' : 'application/json'
    response.writeHead(status, { 'content-type': type, ...headers })
    response.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body))
  }
  const { api } = request
  if (reply.refuseKey)
    return send(/^(minimax|quota|balance)/.test(api) ? errors.minimax(1004, 'login fail') : errors.unauthorized)
  if (reply.status || reply.body !== undefined) return send(reply)
  if (api === 'unknown') return send({ status: 404, body: '404 page not found' })

  const pieces = [reply.text ?? (reply.toolCalls ? [] : DEFAULT_TEXT)].flat()
  const toolCalls = (reply.toolCalls ?? []).map((call, index) => ({ id: `call_${index}`, ...call }))
  const answer = { ...reply, pieces, toolCalls, finish: reply.finish ?? (toolCalls.length > 0 ? 'tool_calls' : 'stop') }
  if (!request.body.stream || reply.stream === false) return send({ body: bodies[api](answer) })

  response.writeHead(200, { 'content-type': 'text/event-stream' })
  const write = (event) =>
    new Promise((resolve) => {
      const name = event.type ? `event: ${event.type}\n` : ''
      response.write(`${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`, resolve)
    })
  const { opening, text, closing } = streams[api](answer)
  for (const event of opening) await write(event)
  for (const [index, event] of text.entries()) {
    if (index > 0 && reply.gapMs) await sleep(reply.gapMs, undefined, { signal: left })
    await write(event)
  }
  if (reply.midway === 'hang') return
  if (reply.midway === 'drop') return void response.destroy()
  if (reply.midway === 'drop-finished' || reply.midway === 'hang-finished') {
    for (const event of closing.slice(0, -1)) await write(event)
    await sleep(50)
    if (reply.midway === 'drop-finished') response.destroy()
    return
  }
  if (typeof reply.midway === 'object') await write(reply.midway)
  if (!reply.midway || reply.midway === 'end-late') for (const event of closing) await write(event)
  if (reply.midway === 'end-late') await sleep(50)
  response.end()
}

const stopReasons = { stop: 'end_turn', length: 'max_tokens', tool_calls: 'tool_use', content_filter: 'refusal' }
const toFunction = ({ id, name, arguments: input }) => ({
  id,
  type: 'function',
  function: { name, arguments: JSON.stringify(input) },
})

const bodies = {
  openai: ({ pieces, reasoning, toolCalls, finish }) => ({
    choices: [
      {
        message: {
          role: 'assistant',
          content: pieces.join(''),
          reasoning_content: reasoning,
          tool_calls: toolCalls.map(toFunction),
        },
        finish_reason: finish,
      },
    ],
    usage,
  }),
  anthropic: ({ pieces, toolCalls, finish }) => ({
    type: 'message',
    content: [
      { type: 'text', text: pieces.join('') },
      ...toolCalls.map(({ id, name, arguments: input }) => ({ type: 'tool_use', id, name, input })),
    ],
    stop_reason: stopReasons[finish],
    usage: { input_tokens: 120, output_tokens: 30 },
  }),
  minimax: ({ pieces }) => ({ content: pieces.join(''), ...success }),
  'minimax-search': ({ sources = DEFAULT_SOURCES }) => ({
    organic: sources.map(({ url, title, snippet, publishedAt = '' }) => ({
      title,
      link: url,
      snippet,
      date: publishedAt,
    })),
    ...success,
  }),
  searxng: ({ sources = DEFAULT_SOURCES }) => ({
    results: sources.map(({ url, title, snippet, publishedAt }) => ({
      url,
      title,
      content: snippet,
      publishedDate: publishedAt ?? null,
    })),
  }),
  models: ({ models }) => ({ object: 'list', data: models.map((id) => ({ id })) }),
  balance: () => ({ available_amount: '12.50', ...success }),
  quota: () => ({
    model_remains: [
      {
        model_name: 'general',
        end_time: Date.now() + 3_600_000,
        current_interval_total_count: 0,
        current_interval_usage_count: 0,
        current_interval_remaining_percent: 80,
        weekly_end_time: Date.now() + 86_400_000,
        current_weekly_total_count: 0,
        current_weekly_usage_count: 0,
        current_weekly_remaining_percent: 55,
      },
    ],
    ...success,
  }),
}

/** Arguments arrive in two halves, as from a real stream. */
const halves = (input) => [JSON.stringify(input).slice(0, 3), JSON.stringify(input).slice(3)]

const streams = {
  openai({ pieces, reasoning, toolCalls, finish }) {
    const chunk = (delta, reason = null) => ({ choices: [{ index: 0, delta, finish_reason: reason }] })
    const callChunks = ({ id, name, arguments: input }, index) => [
      chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }),
      ...halves(input).map((half) => chunk({ tool_calls: [{ index, function: { arguments: half } }] })),
    ]
    return {
      opening: [chunk({ role: 'assistant' }), ...(reasoning ? [chunk({ reasoning_content: reasoning })] : [])],
      text: pieces.map((content) => chunk({ content })),
      closing: [...toolCalls.flatMap(callChunks), chunk({}, finish), { choices: [], usage }, '[DONE]'],
    }
  },
  anthropic({ pieces, toolCalls, finish }) {
    const delta = (index, change) => ({ type: 'content_block_delta', index, delta: change })
    const callEvents = ({ id, name, arguments: input }, index) => [
      { type: 'content_block_start', index: index + 1, content_block: { type: 'tool_use', id, name, input: {} } },
      ...halves(input).map((half) => delta(index + 1, { type: 'input_json_delta', partial_json: half })),
      { type: 'content_block_stop', index: index + 1 },
    ]
    return {
      opening: [
        { type: 'message_start', message: { content: [], usage: { input_tokens: 120, output_tokens: 1 } } },
        { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      ],
      text: pieces.map((text) => delta(0, { type: 'text_delta', text })),
      closing: [
        { type: 'content_block_stop', index: 0 },
        ...toolCalls.flatMap(callEvents),
        { type: 'message_delta', delta: { stop_reason: stopReasons[finish] }, usage: { output_tokens: 30 } },
        { type: 'message_stop' },
      ],
    }
  },
}
