import { createParser } from 'eventsource-parser'
import { messageOf } from '../../../shared/errors.ts'
import { NetworkError, type Incoming } from '../../network/index.ts'
import { classify, isErrorBody } from '../classify.ts'
import { ProviderFailure } from '../failure.ts'
import { toJsonBody } from './json-body.ts'
import type { Link } from './types.ts'

export interface ApiRequest {
  /** Joined to the base URL. */
  path: string
  query?: Record<string, string>
  /** Default: the key as a bearer token. */
  headers?: Record<string, string>
  /** Sent as JSON, by POST. */
  body?: unknown
}

/** A stream of one token an event is some hundred times the size of its text. */
const MAX_REPLY_BYTES = 32_000_000
const LINGER_MS = 1000

export async function requestJson<Body>(link: Link, request: ApiRequest): Promise<Body> {
  const response = await send(link, request)
  let text = ''
  for await (const chunk of chunksOf(link, response)) text += chunk
  return toBody(link, response, text)
}

/**
 * Gives each event to `onEvent`, or the one JSON body of a provider that did not stream. False if it ended early.
 * `onEvent` says whether the answer is finished: a stream that breaks off or stays open after that loses nothing.
 * The content type is not asked, since gateways send either form under the other's name.
 */
export async function requestEvents<Event>(
  link: Link,
  request: ApiRequest,
  onEvent: (event: Event) => boolean,
): Promise<boolean> {
  const response = await send(link, request)
  let whole = ''
  let streams = false
  let done = false
  let lingering: NodeJS.Timeout | undefined
  const parser = createParser({
    onEvent({ event, data }) {
      if (event === 'ping' || data.trim() === '') return
      if (!streams) link.alive()
      streams = true
      done ||= data.trim() === '[DONE]'
      if (done) return
      const finished = onEvent(toBody(link, response, data))
      clearTimeout(lingering)
      lingering = finished ? setTimeout(() => response.body.destroy(), LINGER_MS) : undefined
    },
  })
  try {
    for await (const chunk of chunksOf(link, response)) {
      if (!streams) whole += chunk
      parser.feed(chunk)
      if (done) return true
    }
  } catch (error) {
    if (lingering && error instanceof ProviderFailure && error.reason === 'server') return true
    throw error
  } finally {
    clearTimeout(lingering)
    // A reply that is read to its end leaves the connection open for the next request.
    if (done) response.body.dump({ limit: MAX_REPLY_BYTES, signal: AbortSignal.timeout(LINGER_MS) }).catch(() => {})
    else response.body.on('error', () => {}).destroy()
  }
  parser.feed('\n\n')
  if (!streams) onEvent(toBody(link, response, whole.replace(/^(\s*:.*)+/, '')))
  return done || !streams
}

async function send(
  { network, endpoint, key, signal }: Link,
  { path, query, headers, body }: ApiRequest,
): Promise<Incoming> {
  const url = URL.parse(endpoint.baseUrl)
  if (!url)
    throw new ProviderFailure('wrong_address', 'The provider has no address. Give it a base URL or a known region.')
  url.pathname = url.pathname.replace(/\/$/, '') + path
  for (const [name, value] of Object.entries(query ?? {})) url.searchParams.set(name, value)
  try {
    return await network.request(url, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { 'content-type': 'application/json', ...(headers ?? (key && { authorization: `Bearer ${key}` })) },
      body: body === undefined ? undefined : toJsonBody(body),
      proxy: endpoint.proxy,
      signal,
    })
  } catch (error) {
    if (!(error instanceof NetworkError)) throw error
    throw new ProviderFailure(error.proxy ? 'proxy_fault' : 'no_network', error.message, { proxy: error.proxy })
  }
}

async function* chunksOf({ signal }: Link, { body }: Incoming): AsyncGenerator<string> {
  const decoder = new TextDecoder()
  let length = 0
  try {
    for await (const bytes of body.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      length += bytes.length
      if (length > MAX_REPLY_BYTES) body.destroy(new Error('it does not end'))
      yield decoder.decode(bytes, { stream: true })
    }
  } catch (error) {
    signal.throwIfAborted()
    throw new ProviderFailure('server', `The reply broke off: ${messageOf(error)}`)
  }
}

function toBody<Body>(
  { core, network, endpoint }: Link,
  { statusCode: status, headers }: Incoming,
  text: string,
): Body {
  if (status >= 300 && status < 400) {
    const target = URL.parse(String(headers.location), endpoint.baseUrl)?.origin ?? 'another address'
    throw new ProviderFailure(
      'wrong_address',
      `The provider sent a redirect (HTTP ${status}) to ${target}. Redirects are refused, so that a key goes nowhere else; correct the base URL.`,
    )
  }
  const body = parseJson(text)
  if (status < 300 && body && !isErrorBody(body)) return body as Body
  if (status < 300 && text.trim() === '') throw new ProviderFailure('empty', 'The reply was empty.')
  if (status < 300 && !body)
    throw new ProviderFailure('wrong_address', 'The reply is not JSON. The base URL may be that of a web page.')

  const retryAfter = [headers['retry-after']].flat()[0]
  const failure = classify({ kind: endpoint.kind, status, body: body ?? text, retryAfter }, (words) =>
    core.redactor.clean(words),
  )
  // Over plain HTTP a proxy answers in the provider's place, with a page of its own.
  const proxy =
    !body &&
    status >= 502 &&
    endpoint.origin.startsWith('http:') &&
    network.proxyFor(new URL(endpoint.origin), endpoint.proxy)
  throw proxy
    ? new ProviderFailure(
        'proxy_fault',
        `The proxy ${proxy.name} (from ${proxy.source}) answered with HTTP ${status}.`,
        { proxy: proxy.name },
      )
    : failure
}

export function parseJson(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text)
    return typeof value === 'object' && value !== null ? value : undefined
  } catch {
    return undefined
  }
}
