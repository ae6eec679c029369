// An error that escapes the browser half replaces dsh's whole page with an error message.
import { Component, type ReactNode } from 'react'
import type { PageScope } from './dsh-page.ts'

export function report(error: unknown): void {
  console.error('dsh-companion:', error)
}

export function contained<Args extends unknown[]>(work: (...args: Args) => unknown): (...args: Args) => void {
  return (...args) => {
    try {
      work(...args)
    } catch (error) {
      report(error)
    }
  }
}

class Boundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false }

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true }
  }

  override render(): ReactNode {
    return this.state.failed ? null : this.props.children
  }
}

/** Shows a component in one of dsh's slots, whenever that slot exists. */
export function fillSlot<Props extends object>(
  { slots }: PageScope<'slots'>,
  options: { name: string } & Record<string, unknown>,
  Content: (props: Props) => ReactNode,
): void {
  const Guarded = (props: Props): ReactNode => (
    <Boundary>
      <Content {...props} />
    </Boundary>
  )
  slots.inject(options.name, () => {
    try {
      return slots.register(options, Guarded)
    } catch (error) {
      report(error)
      return () => {}
    }
  })
}
