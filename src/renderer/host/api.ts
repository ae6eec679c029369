import type { ImageView, StoredImage } from '../../shared/api/images.ts'
import type { Input, MethodName, Output, Progress } from '../../shared/api/index.ts'
import { CompanionError } from '../../shared/errors.ts'
import { assertImageSize } from '../../shared/limits.ts'
import { CALLER_HEADER, PROTOCOL_HEADER, PROTOCOL_VERSION, readReply, STREAM_TYPE } from '../../shared/protocol.ts'
import { send } from './environment.ts'

export interface CallOptions<Event = never> {
  signal?: AbortSignal
  /** Asks for a streamed reply. */
  onEvent?: (event: Event) => void
}

export function call<Name extends MethodName>(
  name: Name,
  input: Input<Name>,
  { signal, onEvent }: CallOptions<Progress<Name>> = {},
): Promise<Output<Name>> {
  // Electron passes an abort on only once the reply has begun, and a streamed reply begins at once.
  const headers = { 'content-type': 'application/json', accept: onEvent || signal ? STREAM_TYPE : 'application/json' }
  return request(`/v1/${name}`, { method: 'POST', headers, body: JSON.stringify(input), signal }, (response) =>
    readReply(textOf(response), onEvent),
  )
}

/** Stores an image and gives the id that other calls take. */
export async function putImage(image: Blob, name: string, signal?: AbortSignal): Promise<StoredImage> {
  assertImageSize(image.size, name)
  // Read first: a folder or a vanished file fails inside fetch just as a stopped service does.
  const bytes = await image.arrayBuffer().catch((cause: unknown) => {
    throw new CompanionError('file_unreadable', `${name} is not a file that can be read.`, { cause })
  })
  const path = `/v1/images?${new URLSearchParams({ name }).toString()}`
  return request(path, { method: 'POST', body: new Blob([bytes]), signal }, (response) => readReply(textOf(response)))
}

/** An `<img>` cannot send the token, so pictures are shown through object URLs. */
export function imageBlob(id: string, view: ImageView, signal?: AbortSignal): Promise<Blob> {
  return request(`/v1/images/${id}/${view}`, { signal }, (response) =>
    response.ok ? response.blob() : readReply(textOf(response)),
  )
}

/** The authenticated request beneath every call. Every failure is a CompanionError. */
export async function request<Result>(
  path: string,
  init: RequestInit,
  read: (response: Response) => Promise<Result>,
): Promise<Result> {
  const headers = new Headers(init.headers)
  headers.set(PROTOCOL_HEADER, String(PROTOCOL_VERSION))
  headers.set(CALLER_HEADER, 'window')
  try {
    return await read(await send(path, { ...init, headers }))
  } catch (cause) {
    if (init.signal?.aborted) throw new CompanionError('cancelled', 'Cancelled.')
    if (cause instanceof CompanionError) throw cause
    throw new CompanionError('service_down', 'The dsh-companion service is not running.', { cause })
  }
}

/** Safari cannot iterate a stream. */
async function* textOf(response: Response): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader()
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) yield chunk.value
}
