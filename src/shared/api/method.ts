import type { z } from 'zod'

/** One API call: `POST /v1/<name>`. Clients import these as types, so only the service loads the schemas. */
export interface Method<Input extends z.ZodType = z.ZodType, Output = unknown, Event = unknown> {
  input: Input
  /** Never set; carries the types. */
  types?: { output: Output; event: Event }
}

export type Methods = Record<string, Method>
export type OutputOf<M extends Method> = NonNullable<M['types']>['output']
export type EventOf<M extends Method> = NonNullable<M['types']>['event']

/** `method<Output, Event>()(inputSchema)`; two calls, because TypeScript cannot infer only some type arguments. */
export function method<Output, Event = never>(): <Input extends z.ZodType>(
  input: Input,
) => Method<Input, Output, Event> {
  return (input) => ({ input })
}
