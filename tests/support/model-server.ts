// A loopback stand-in for the chat-completions endpoint that dsh's own model calls go to.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text as readText } from 'node:stream/consumers'

/** The text of one wire message; a part that is not text shows as `<its type>`. */
export function textOf(message) {
  if (typeof message.content === 'string') return message.content
  return (message.content ?? []).map((part) => part.text ?? `<${part.type}>`).join('')
}

/**
 * A reply is `{ text }`, `{ calls: [{ name, args }] }` or `{ status, error }`. Each request of dsh's agent loop
 * takes the next one given to `script`, and is answered "ok" when none is left. A scripted function gets the
 * request and may wait. Title requests take nothing from the script.
 */
export async function startModelServer() {
  const scripted = []
  /** `{ path, headers, body, raw, at }` of every request but titles, oldest first. */
  const requests = []

  const server = createServer((incoming, response) => void serve(incoming, response).catch(() => response.destroy()))

  async function serve(incoming, response) {
    const raw = await readText(incoming)
    if (!incoming.url.endsWith('/chat/completions')) return response.writeHead(404).end('{}')
    const request = { path: incoming.url, headers: incoming.headers, body: JSON.parse(raw), raw, at: Date.now() }
    if (isTitleRequest(request.body)) return stream(response, { text: 'A title' })
    requests.push(request)
    const next = scripted.shift() ?? { text: 'ok' }
    const reply = typeof next === 'function' ? await next(request) : next
    if (!reply.status) return stream(response, reply)
    response.writeHead(reply.status, { 'content-type': 'application/json' })
    response.end(JSON.stringify({ error: { message: reply.error ?? 'Refused.' } }))
  }

  function stream(response, { text, calls }) {
    const toolCalls = calls?.map(({ name, args }, index) => ({
      index,
      id: `call_${requests.length}_${index}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    }))
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', content: text, tool_calls: toolCalls } }] },
      {
        choices: [{ index: 0, delta: {}, finish_reason: calls ? 'tool_calls' : 'stop' }],
        usage: { prompt_tokens: 20, completion_tokens: 2 },
      },
    ]
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end([...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]'].map((d) => `data: ${d}\n\n`).join(''))
  }

  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    script: (...replies) => void scripted.push(...replies),
    /** Forgets the requests so far and any reply that was not used. */
    reset() {
      requests.length = 0
      scripted.length = 0
    },
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
}

function isTitleRequest({ tools, messages }) {
  return !tools && /\btitle\b/i.test(textOf(messages[0]).slice(0, 200))
}
