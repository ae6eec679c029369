import manifest from '../../package.json' with { type: 'json' }
import { CompanionError, fromErrorBody, type ErrorBody } from './errors.ts'

export const APP_VERSION: string = manifest.version

/** Raised when a client and a service of different numbers can no longer understand each other. */
export const PROTOCOL_VERSION = 1

export const PROTOCOL_HEADER = 'x-companion-protocol'
export const CALLER_HEADER = 'x-companion-caller'
export const STREAM_TYPE = 'application/x-ndjson'

export const callers = ['cli', 'dsh', 'mcp', 'window', 'api'] as const
export type Caller = (typeof callers)[number]

/** One line of a reply: any number of events, then one result or one error. */
export type Frame<Output = unknown, Event = unknown> = { event: Event } | { result: Output } | { error: ErrorBody }

/** Reads a reply, streamed or not, from its decoded text. */
export async function readReply<Output, Event>(
  chunks: AsyncIterable<string>,
  onEvent?: (event: Event) => void,
): Promise<Output> {
  let pending = ''
  let last: { result: Output } | { error: ErrorBody } | undefined
  for await (const chunk of chunks) {
    const lines = chunk.split('\n')
    lines[0] = pending + lines[0]
    pending = lines.pop() ?? ''
    for (const line of lines) {
      const frame = JSON.parse(line) as Frame<Output, Event>
      if ('event' in frame) onEvent?.(frame.event)
      else last = frame
    }
  }
  if (!last) throw new CompanionError('service_down', 'The dsh-companion service stopped before it answered.')
  if ('error' in last) throw fromErrorBody(last.error)
  return last.result
}
