import { request, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http'
import type { ImageView, StoredImage } from '../shared/api/images.ts'
import type { Input, MethodName, Output, Progress } from '../shared/api/index.ts'
import { CompanionError } from '../shared/errors.ts'
import { assertImageSize } from '../shared/limits.ts'
import {
  CALLER_HEADER,
  PROTOCOL_HEADER,
  PROTOCOL_VERSION,
  readReply,
  STREAM_TYPE,
  type Caller,
} from '../shared/protocol.ts'
import { companionHome, readDiscovery } from './home.ts'

export interface CallOptions<Event = never> {
  signal?: AbortSignal
  /** Asks for a streamed reply. */
  onEvent?: (event: Event) => void
}

export interface RawRequest {
  method: string
  path: string
  headers?: OutgoingHttpHeaders
  body?: Uint8Array | string
  signal?: AbortSignal
}

/** Calls the service of one home. It looks the service up on each call, so it outlives restarts. */
export class Client {
  readonly caller: Caller
  readonly home: string

  constructor(caller: Caller, home: string = companionHome()) {
    this.caller = caller
    this.home = home
  }

  call<Name extends MethodName>(
    name: Name,
    input: Input<Name>,
    { signal, onEvent }: CallOptions<Progress<Name>> = {},
  ): Promise<Output<Name>> {
    const headers = { 'content-type': 'application/json', accept: onEvent ? STREAM_TYPE : 'application/json' }
    return this.#exchange(
      { method: 'POST', path: `/v1/${name}`, headers, body: JSON.stringify(input), signal },
      onEvent,
    )
  }

  /** Stores an image and gives the id that other calls take. `name` appears in errors and in the history. */
  async putImage(bytes: Uint8Array, name: string, signal?: AbortSignal): Promise<StoredImage> {
    assertImageSize(bytes.length, name)
    return this.#exchange({
      method: 'POST',
      path: `/v1/images?${new URLSearchParams({ name }).toString()}`,
      body: bytes,
      signal,
    })
  }

  async getImage(id: string, view: ImageView, signal?: AbortSignal): Promise<{ data: Buffer; mediaType: string }> {
    const response = await this.send({ method: 'GET', path: `/v1/images/${id}/${view}`, signal })
    if (response.statusCode !== 200) await readReply(response.setEncoding('utf8'))
    return { data: Buffer.concat(await response.toArray()), mediaType: response.headers['content-type'] ?? '' }
  }

  /** The authenticated request beneath every call, for hosts that relay the window's requests. */
  send({ headers, body, ...options }: RawRequest): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      const service = readDiscovery(this.home)
      if (!service) throw notRunning()
      const identity = {
        authorization: `Bearer ${service.token}`,
        [PROTOCOL_HEADER]: PROTOCOL_VERSION,
        [CALLER_HEADER]: this.caller,
      }
      // No shared agent: it may be set to use a proxy, and a kept socket may belong to a service that has stopped.
      request({ ...options, socketPath: service.socket, agent: false, headers: { ...headers, ...identity } }, resolve)
        .on('error', (cause) => reject(options.signal?.aborted ? cancelled() : notRunning(cause)))
        .end(body)
    })
  }

  async #exchange<Result, Event>(raw: RawRequest, onEvent?: (event: Event) => void): Promise<Result> {
    const response = await this.send(raw)
    try {
      return await readReply(response.setEncoding('utf8'), onEvent)
    } catch (error) {
      if (raw.signal?.aborted) throw cancelled()
      if ((error as NodeJS.ErrnoException).code !== 'ECONNRESET') throw error
      throw new CompanionError('service_down', 'The dsh-companion service stopped before it answered.', {
        cause: error,
      })
    }
  }
}

function notRunning(cause?: unknown): CompanionError {
  return new CompanionError('service_down', 'The dsh-companion service is not running.', { cause })
}

function cancelled(): CompanionError {
  return new CompanionError('cancelled', 'Cancelled.')
}
