import { Readable } from 'node:stream'
import type { Client } from '../client/client.ts'
import { errorStatus, toErrorBody } from '../shared/errors.ts'

const CONNECTION_HEADERS = new Set(['connection', 'keep-alive', 'transfer-encoding'])

/** Passes one of the window's calls to the socket. The token is added here and never reaches the page. */
export async function relay(client: Client, request: Request): Promise<Response> {
  const { pathname, search } = new URL(request.url)
  try {
    const reply = await client.send({
      method: request.method,
      path: pathname + search,
      headers: { accept: request.headers.get('accept') ?? '*/*' },
      body: new Uint8Array(await request.arrayBuffer()),
      signal: request.signal,
    })
    const headers = Object.entries(reply.headers).filter(([name]) => !CONNECTION_HEADERS.has(name))
    // A page that aborts cancels this stream, which closes the connection and so ends the work.
    return new Response(Readable.toWeb(reply) as ReadableStream, {
      status: reply.statusCode,
      headers: { ...Object.fromEntries(headers), 'cache-control': 'no-store' },
    })
  } catch (cause) {
    const error = toErrorBody(cause)
    return new Response(`${JSON.stringify({ error })}\n`, { status: errorStatus[error.code] })
  }
}
