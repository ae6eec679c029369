import type { Context, MiddlewareHandler } from 'hono'
import { bodyLimit } from 'hono/body-limit'

/** Refuses a body of more than `maxSize` bytes, before reading it when its length is declared. */
export function limitBody(maxSize: number, refusal: (c: Context) => Error): MiddlewareHandler {
  const counting = bodyLimit({ maxSize, onError: (c) => Promise.reject(refusal(c)) })
  // Hono's own check turns the body into a web stream, which doubles the cost of a cache hit.
  return (c, next) => (Number(c.req.header('content-length')) <= maxSize ? next() : counting(c, next))
}
