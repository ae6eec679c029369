import type { Undo } from './dsh.ts'

/** dsh hands each plugin a proxy of a service; a change must be made to the object behind it. */
export function unwrapped<Service extends object>(service: Service): Service {
  return (Reflect.get(service, Symbol.for('cordis.original')) as Service | undefined) ?? service
}

/** Gives one member of a service another value until the undo is called. */
export function override<Service extends object, Key extends keyof Service>(
  service: Service,
  key: Key,
  replace: (original: Service[Key]) => Service[Key],
): Undo {
  const target = unwrapped(service)
  const original = target[key]
  if (original === undefined) throw new Error(`this dsh has no ${String(key)}`)
  const own = Object.getOwnPropertyDescriptor(target, key)
  let current = replace(original)
  // Another plugin may wrap our method in turn. It then keeps calling this one, which must stand aside once undone.
  const installed =
    typeof current === 'function'
      ? function (this: unknown, ...args: unknown[]): unknown {
          return Reflect.apply(current as () => unknown, this, args)
        }
      : current
  Object.defineProperty(target, key, { value: installed, configurable: true, writable: true })
  return () => {
    current = original
    if (target[key] !== installed) return
    if (own) Object.defineProperty(target, key, own)
    else delete target[key]
  }
}
