import { createParser } from 'eventsource-parser'
import { messageOf } from '../../../shared/errors.ts'
import type { EncodedImage } from '../../images/types.ts'
import { NetworkError, type Incoming } from '../../network/index.ts'
import { classify, isErrorBody } from '../classify.ts'
import { ProviderFailure } from '../failure.ts'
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

export function toBase64({ data }: EncodedImage): string {
  return Buffer.from(data.buffer, data.byteOffset, data.length).toString('base64')
}

export function toDataUrl(image: EncodedImage): string {
  return `data:${image.mediaType};base64,${toBase64(image)}`
}

export async function requestJson<Body>(link: Link, request: ApiRequest): Promise<Body> {
  const response = await send(link, request)
  return toBody(link, response, await readText(link, response))
}

/** Gives each event to `onEvent`, or the one JSON body of a provider that did not stream. False if it ended early. */
export async function requestEvents<Event>(
  link: Link,
  request: ApiRequest,
  onEvent: (event: Event) => void,
): Promise<boolean> {
  const response = await send(link, request)
  if (response.statusCode !== 200 || !String(response.headers['content-type']).includes('text/event-stream')) {
    onEvent(toBody(link, response, await readText(link, response)))
    return true
  }
  let done = false
  const parser = createParser({
    // Comments and pings only hold the line open, which an overloaded provider can do for minutes.
    onEvent({ event, data }) {
      if (data.trim() === '[DONE]') done = true
      if (done || event === 'ping' || data.trim() === '') return
      link.alive()
      onEvent(toBody(link, response, data))
    },
  })
  for await (const chunk of chunksOf(link, response)) {
    parser.feed(chunk)
    if (done) return true
  }
  parser.feed('\n\n')
  return done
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
      body: body === undefined ? undefined : JSON.stringify(body),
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
    for await (const bytes of body as AsyncIterable<Buffer>) {
      length += bytes.length
      if (length > MAX_REPLY_BYTES) throw new Error('it does not end')
      yield decoder.decode(bytes, { stream: true })
    }
  } catch (error) {
    signal.throwIfAborted()
    throw new ProviderFailure('server', `The reply broke off: ${messageOf(error)}`)
  }
}

async function readText(link: Link, response: Incoming): Promise<string> {
  let text = ''
  for await (const chunk of chunksOf(link, response)) text += chunk
  return text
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
    throw new ProviderFailure(
      'wrong_address',
      'The reply is not JSON. The base URL may be that of a web page, or lack its /v1.',
    )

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
