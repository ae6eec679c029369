import type { Context } from './dsh.ts'

type Queues = WeakMap<object, (() => void)[]>

/**
 * A profile may load the plugin twice, from the home's patch and as a bundle, even from two folders. Only the first
 * copy starts; the next takes over if dsh unloads that one.
 */
export function startOneCopy(ctx: Context, start: () => void): void {
  const shared = globalThis as Record<symbol, Queues | undefined>
  const queues = (shared[Symbol.for('dsh-companion-plugin')] ??= new WeakMap())
  const queue = queues.get(ctx.root) ?? []
  queues.set(ctx.root, queue)
  ctx.effect(() => {
    queue.push(start)
    return () => {
      const place = queue.indexOf(start)
      queue.splice(place, 1)
      // Later, when this copy's parts have let go of their names, and when a dsh that is stopping has none left.
      const heir = queue[0]
      if (place === 0 && heir) setImmediate(() => queue[0] === heir && heir()).unref()
    }
  })
  if (queue.length === 1) start()
}
