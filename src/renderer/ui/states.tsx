import type { UseQueryResult } from '@tanstack/react-query'
import { t } from 'i18next'
import { CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { toErrorBody } from '../../shared/errors.ts'
import { Button } from './button.tsx'

export type Tone = 'plain' | 'accent' | 'good' | 'warn' | 'bad'

const toneIcons = { plain: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert }

export interface Message {
  tone: Tone
  title: string
  detail?: ReactNode
  tooltip?: string
}

export function Callout({ tone, title, detail, tooltip, children }: Message & { children?: ReactNode }): ReactNode {
  const Icon = toneIcons[tone]
  return (
    <div className="callout" data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon />
      <div className="grow" title={tooltip}>
        <p className="title">{title}</p>
        {detail && <div className="hint">{detail}</div>}
      </div>
      {children}
    </div>
  )
}

/** A headline in the user's language, over the service's own sentence. */
export function explain(error: unknown): Message {
  const { code, message } = toErrorBody(error)
  return { tone: 'bad', title: t(`error.${code}`), detail: code === 'service_down' ? undefined : message }
}

export function ErrorNote({ error, children }: { error: unknown; children?: ReactNode }): ReactNode {
  useTranslation()
  return error ? <Callout {...explain(error)}>{children}</Callout> : null
}

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  )
}

export function Tile({ icon: Icon, tone = 'plain' }: { icon: LucideIcon; tone?: Tone }): ReactNode {
  return (
    <span className="tile" data-tone={tone}>
      <Icon />
    </span>
  )
}

interface EmptyProps {
  icon: LucideIcon
  tone?: Tone
  title: string
  text?: string
  children?: ReactNode
}

export function Empty({ icon, tone, title, text, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Tile icon={icon} tone={tone} />
      <h2>{title}</h2>
      {text && <p>{text}</p>}
      {children && <div className="row">{children}</div>}
    </div>
  )
}

export function Skeleton(): ReactNode {
  const { t } = useTranslation()
  return (
    <output className="skeleton" aria-label={t('loading')}>
      <i />
      <i />
      <i />
    </output>
  )
}

interface LoadedProps<Data> {
  query: Pick<UseQueryResult<Data>, 'data' | 'error'> & { refetch: () => unknown }
  children: (data: Data) => ReactNode
}

/** The loading and error states of a query. What was loaded stays through an outage. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  const { t } = useTranslation()
  if (query.data !== undefined) return children(query.data)
  if (!query.error) return <Skeleton />
  return (
    <ErrorNote error={query.error}>
      <Button onClick={() => void query.refetch()}>{t('retry')}</Button>
    </ErrorNote>
  )
}
