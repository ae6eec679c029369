import { Hono, type Context } from 'hono'
import type { z } from 'zod'
import type { EventOf, Method, Methods, OutputOf } from '../../shared/api/method.ts'
import { CompanionError, errorStatus, toErrorBody, type ErrorBody } from '../../shared/errors.ts'
import { MAX_JSON_BYTES } from '../../shared/limits.ts'
import {
  APP_VERSION,
  CALLER_HEADER,
  callers,
  PROTOCOL_HEADER,
  PROTOCOL_VERSION,
  STREAM_TYPE,
  type Frame,
} from '../../shared/protocol.ts'
import type { Call, Core } from '../core/index.ts'
import { validate } from '../core/validate.ts'
import { limitBody } from './limit-body.ts'

export type Handler<M extends Method> = (
  input: z.output<M['input']>,
  call: Call<EventOf<M>>,
) => OutputOf<M> | Promise<OutputOf<M>>

export type Handlers<Group extends Methods> = { [Name in keyof Group]: Handler<Group[Name]> }

/** Any client can ask these of any service, which is how a mismatch is found and cured. */
const VERSIONLESS = new Set(['/v1/service.status', '/v1/service.stop'])

/** The API, without authentication: each host that serves `app` puts its own in front. */
export class Router {
  readonly app = new Hono()
  readonly #core: Core
  readonly #routes = new Map<string, { input: z.ZodType; handle: Handler<Method> }>()
  readonly #running = new Map<AbortController, Promise<unknown>>()
  #closing = false

  constructor(core: Core) {
    this.#core = core
    this.app.onError((error) => this.reply({ error: this.#explain(error) }))
    this.app.notFound((c) => this.reply({ error: { code: 'not_found', message: `There is no ${c.req.path}.` } }))
    this.app.use((c, next) => {
      assertProtocol(c)
      return next()
    })
    const limit = limitBody(
      MAX_JSON_BYTES,
      () => new CompanionError('invalid_request', `The request is over the limit of ${MAX_JSON_BYTES / 1e6} MB.`),
    )
    this.app.post('/v1/:method{[a-z]+\\.[a-zA-Z.]+}', limit, (c) => this.#dispatch(c))
  }

  /** Returns the undo. */
  add<Group extends Methods>(methods: Group, handlers: Handlers<Group>): () => void {
    for (const [name, { input }] of Object.entries(methods)) {
      this.#routes.set(name, { input, handle: handlers[name] as Handler<Method> })
    }
    return () => Object.keys(methods).forEach((name) => this.#routes.delete(name))
  }

  /** Runs the work of one request, which is cancelled when its caller leaves or the service stops. */
  async run<Result, Event = never>(
    c: Context,
    work: (call: Call<Event>) => Result | Promise<Result>,
    emit: (event: Event) => void = () => {},
  ): Promise<Result> {
    const caller = callers.find((known) => known === c.req.header(CALLER_HEADER)) ?? 'api'
    const request = c.req.raw.signal
    if (this.#closing || request.aborted) throw new CompanionError('cancelled', 'Cancelled.')
    // Not AbortSignal.any with one signal for closing: that would keep a trace of every request until then.
    const controller = new AbortController()
    request.addEventListener('abort', () => controller.abort())
    const running = Promise.resolve(work({ caller, signal: controller.signal, emit }))
    this.#running.set(controller, running)
    return running.finally(() => this.#running.delete(controller))
  }

  reply(frame: Frame): Response {
    const status = 'error' in frame ? errorStatus[frame.error.code] : 200
    return new Response(this.#line(frame), { status, headers: { 'content-type': 'application/json' } })
  }

  /** Cancels every call and waits for each to end. */
  async close(): Promise<void> {
    this.#closing = true
    for (const controller of this.#running.keys()) controller.abort()
    await Promise.allSettled(this.#running.values())
  }

  async #dispatch(c: Context): Promise<Response> {
    const route = this.#routes.get(c.req.param('method') ?? '')
    if (!route) return c.notFound()
    const input = validate(route.input, parseBody(await c.req.text()))
    const work = (call: Call<unknown>): unknown => route.handle(input, call)
    if (!c.req.header('accept')?.includes(STREAM_TYPE)) return this.reply({ result: (await this.run(c, work)) ?? null })

    let open = true
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => {
        const send = (frame: Frame): void => {
          if (open) controller.enqueue(Buffer.from(this.#line(frame)))
        }
        void this.run(c, work, (event) => send({ event }))
          .then(
            (result) => send({ result: result ?? null }),
            (error: unknown) => send({ error: this.#explain(error) }),
          )
          .finally(() => {
            if (open) controller.close()
            open = false
          })
      },
      cancel: () => void (open = false),
    })
    return new Response(body, { headers: { 'content-type': STREAM_TYPE, 'cache-control': 'no-store' } })
  }

  #line(frame: Frame): string {
    return `${this.#core.redactor.clean(JSON.stringify(frame))}\n`
  }

  #explain(error: unknown): ErrorBody {
    const body = toErrorBody(error)
    if (body.code === 'cancelled' && this.#closing) {
      return { code: 'service_down', message: 'The dsh-companion service is stopping.' }
    }
    if (body.code === 'internal') this.#core.log.error({ err: error }, 'a call failed unexpectedly')
    return body
  }
}

function parseBody(text: string): unknown {
  try {
    return text === '' ? {} : JSON.parse(text)
  } catch {
    // The parser's own message quotes the body, which may hold a key.
    throw new CompanionError('invalid_request', 'The request body is not JSON.')
  }
}

function assertProtocol(c: Context): void {
  const theirs = Number(c.req.header(PROTOCOL_HEADER) ?? PROTOCOL_VERSION)
  if (theirs === PROTOCOL_VERSION || VERSIONLESS.has(c.req.path)) return
  const cure =
    theirs < PROTOCOL_VERSION
      ? 'The caller is older: restart dsh, or update the command.'
      : 'The service is older: run "dsh-companion stop" and start the app again.'
  throw new CompanionError(
    'protocol_mismatch',
    `The service ${APP_VERSION} speaks protocol ${PROTOCOL_VERSION}, and the caller ${theirs}. ${cure}`,
  )
}
