// A provider on loopback, written from the vendors' contracts. One server speaks them all: OpenAI chat, Anthropic
// Messages, MiniMax (vision, search, quota) and SearXNG.
//
//   const server = await startProviderServer({ text: 'A red door.' })
//   await server.addTo(companion)                 // or: provider add p --kind openai --base-url <server.url> ...
//   server.next({ status: 429 }, { hang: true })  // the coming calls; after them the standing reply is back
//   server.always((call) => ({ text: call.prompt }))
//   server.calls.length
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text as readText } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { isPictureCheck, readBands, readRequest, type ProviderRequest } from './provider-server-requests.ts'
import { respond, type Reply } from './provider-server-replies.ts'

export { errors } from './provider-server-replies.ts'
export type { ProviderRequest, Reply }

type Script = Reply | ((call: ProviderRequest) => Reply | Promise<Reply>)

export interface ServerOptions extends Reply {
  /** The keys that it accepts; any, when absent. */
  keys?: string[]
  /** Whether it reads the picture of a check from its pixels (the default), or gives its usual text. */
  sees?: boolean
  models?: string[]
}

export async function startProviderServer({ keys, sees = true, models, ...reply }: ServerOptions = {}) {
  let standing: Script = reply
  const queued: Script[] = []
  /** Every request, in order. */
  const requests: ProviderRequest[] = []
  /** The requests that cost money: readings, chats and searches. */
  const calls: ProviderRequest[] = []
  const state = { keys, sees, models: models ?? ['test-vision'], running: 0, mostAtOnce: 0 }

  async function choose(request: ProviderRequest): Promise<Reply> {
    if (state.keys && !state.keys.includes(request.key ?? '')) return { refuseKey: true }
    if (!calls.includes(request)) return { models: state.models }
    const script = queued.shift() ?? standing
    const chosen = typeof script === 'function' ? await script(request) : script
    return state.sees && isPictureCheck(request) ? { ...chosen, text: await readBands(request.images[0]) } : chosen
  }

  async function serve(incoming, response) {
    const request = readRequest(incoming, await readText(incoming))
    const left = new AbortController()
    requests.push(request)
    if (['openai', 'anthropic', 'minimax', 'minimax-search', 'searxng'].includes(request.api)) calls.push(request)
    state.mostAtOnce = Math.max(state.mostAtOnce, ++state.running)
    response.on('close', () => {
      state.running--
      request.cancelled = !response.writableEnded
      left.abort()
    })
    const chosen = await choose(request)
    if (chosen.hang) return
    await chosen.after
    if (chosen.delayMs) await sleep(chosen.delayMs, undefined, { signal: left.signal })
    await respond(request, chosen, response, left.signal)
  }

  const server = createServer((incoming, response) => void serve(incoming, response).catch(() => response.destroy()))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const url = `${origin}/v1`

  return {
    /** The base URL for the kinds `minimax` and `searxng`. */
    origin,
    /** The base URL for the other kinds. */
    url,
    requests,
    calls,
    /** `keys`, `sees` and `models` may be changed at any time. */
    state,
    /** Scripts the coming calls, one each. */
    next: (...scripts: Script[]) => void queued.push(...scripts),
    always: (script: Script) => void (standing = script),
    reset() {
      standing = reply
      queued.length = requests.length = calls.length = state.mostAtOnce = 0
    },
    /** Adds this server to a companion's chain with no check. `options` are those of `providers.save`. */
    async addTo(companion, { id = 'stand-in', kind = 'openai', ...options }: Record<string, unknown> = {}) {
      const address = kind === 'minimax' || kind === 'searxng' ? { baseUrl: origin } : { baseUrl: url }
      const model = ['minimax', 'searxng', 'sensenova'].includes(kind as string) ? {} : { models: [state.models[0]] }
      const save = () =>
        companion.client.call('providers.save', { id, kind, ...address, ...model, check: false, ...options })
      return save().catch((error) =>
        error.code === 'service_down' ? companion.start().then(save) : Promise.reject(error),
      )
    },
    async close() {
      server.closeAllConnections()
      await new Promise((resolve) => server.close(resolve))
    },
  }
}
