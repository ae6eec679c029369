import { use, type ComponentType, type ReactNode } from 'react'

const AFTER_FIRST_PAINT_MS = 400
const loaders: (() => Promise<void>)[] = []

type OnDemand<Props> = ComponentType<Props> & { load: () => Promise<void> }

/** Like React's `lazy`, but drawn at once when it was loaded ahead: React holds back for 300 ms what has suspended. */
export function onDemand<Props extends object>(
  fetchCode: () => Promise<{ default: ComponentType<Props> }>,
): OnDemand<Props> {
  const part: { View?: ComponentType<Props>; loading?: Promise<void> } = {}
  const load = (): Promise<void> => (part.loading ??= fetchCode().then((code) => void (part.View = code.default)))
  loaders.push(load)
  function Deferred(props: Props): ReactNode {
    if (!part.View) use(load())
    return part.View && <part.View {...props} />
  }
  return Object.assign(Deferred, { load })
}

/** Loads the rest of the window once it has been drawn, so that every page opens at once, even with the service down. */
export function loadTheRest(): void {
  setTimeout(() => void Promise.allSettled(loaders.map((load) => load())), AFTER_FIRST_PAINT_MS)
}
