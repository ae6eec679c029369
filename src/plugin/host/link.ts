import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { LinkEvent, PluginAnswer, PluginRequest } from '../../shared/api/plugin.ts'
import { messageOf } from '../../shared/errors.ts'
import { readReply, STREAM_TYPE } from '../../shared/protocol.ts'
import type { Undo } from './dsh.ts'
import type { Host } from './host.ts'

export type Responder = (request: PluginRequest) => Promise<Omit<PluginAnswer, 'request'>>

const FIRST_RETRY_MS = 200
const SLOWEST_RETRY_MS = 2000

/** Keeps one stream open to the service. Neither its socket nor its timer holds dsh's process. */
export function keepLinked(host: Host, respond: Responder): Undo {
  const { client } = host
  const link = randomUUID()
  const unloaded = new AbortController()
  const { signal } = unloaded
  let linked = false
  let retryMs = FIRST_RETRY_MS
  let reporting = Promise.resolve()
  let reported = ''

  /** One after another, so that the last report to arrive is the newest. */
  function reportChanges(): void {
    reporting = reporting
      .then(async () => {
        const { report } = host
        if (!linked || JSON.stringify(report) === reported) return
        reported = JSON.stringify(report)
        await client.call('plugin.report', { link, report }, { signal })
      })
      .catch(() => {}) // The link broke, and the next one begins with a full report.
  }

  function onEvent(event: LinkEvent): void {
    if (event.type === 'settings') {
      linked = true
      retryMs = FIRST_RETRY_MS
      host.adopt(event.settings)
      reportChanges()
    } else if (event.type === 'request') {
      respond(event.request)
        .catch((error: unknown) => ({ error: messageOf(error) }))
        .then((answer) => client.call('plugin.answer', { ...answer, request: event.id }, { signal }))
        .catch(() => {}) // Whoever asked has gone with the service.
    }
  }

  async function listen(): Promise<void> {
    const { report } = host
    reported = JSON.stringify(report)
    const response = await client.send({
      method: 'POST',
      path: '/v1/plugin.link',
      headers: { 'content-type': 'application/json', accept: STREAM_TYPE },
      body: JSON.stringify({ link, report }),
      signal,
    })
    response.socket.unref()
    await readReply(response.setEncoding('utf8'), onEvent)
  }

  async function stayLinked(): Promise<never> {
    for (;;) {
      await listen().catch(() => {}) // A stopped service is an ordinary state; each feature says so when it is used.
      linked = false
      await sleep(retryMs, undefined, { ref: false, signal })
      retryMs = Math.min(retryMs * 2, SLOWEST_RETRY_MS)
    }
  }

  host.onReportChange = reportChanges
  stayLinked().catch(() => {}) // Ends by the abort below.
  return () => unloaded.abort()
}
