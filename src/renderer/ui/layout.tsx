import { ChevronRight } from 'lucide-react'
import { useId, type ReactNode } from 'react'
import { CopyButton } from './button.tsx'

export function PageHeader({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <header className="page-header row">
      <h1 className="grow truncate">{title}</h1>
      {children}
    </header>
  )
}

interface SectionProps {
  title: string
  action?: ReactNode
  children: ReactNode
}

export function Section({ title, action, children }: SectionProps): ReactNode {
  const id = useId()
  return (
    <section className="section" aria-labelledby={id}>
      <header className="row">
        <h2 id={id} className="grow">
          {title}
        </h2>
        {action}
      </header>
      {children}
    </section>
  )
}

interface RowProps {
  lead?: ReactNode
  title: ReactNode
  hint?: ReactNode
  /** Puts the control under the title. */
  below?: boolean
  children?: ReactNode
}

/** One line of a card: what it is on the left, its controls on the right. */
export function Row({ lead, title, hint, below, children }: RowProps): ReactNode {
  return (
    <div className={below ? 'card-row below' : 'card-row'}>
      {lead}
      <div className="grow">
        <div className="title row wrap">{title}</div>
        {hint && <div className="hint">{hint}</div>}
      </div>
      {children}
    </div>
  )
}

export function Disclosure({
  title,
  open,
  children,
}: {
  title: string
  open?: boolean
  children: ReactNode
}): ReactNode {
  return (
    <details className="disclosure" open={open}>
      <summary>
        <ChevronRight />
        {title}
      </summary>
      <div className="stack">{children}</div>
    </details>
  )
}

/** A line to paste into a terminal. */
export function Command({ text }: { text: string }): ReactNode {
  return (
    <div className="code-block command row">
      <code className="grow">{text}</code>
      <CopyButton text={text} />
    </div>
  )
}
