import { useVirtualizer } from '@tanstack/react-virtual'
import { CircleAlert, FlaskConical, Globe, MessageSquare } from 'lucide-react'
import { memo, useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { HistoryEntry } from '../../shared/api/history.ts'
import { hrefOf } from '../app/route.ts'
import { formatMoment } from '../ui/format.ts'
import { Thumbnail } from '../ui/picture.tsx'
import { endOf } from './ending.ts'
import { Recipients } from './recipients.tsx'

const ROW_HEIGHT = 64
const ROWS_AHEAD = 60

interface EntryListProps {
  entries: HistoryEntry[]
  query: string
  onNearEnd: () => void
}

export function EntryList({ entries, query, onNearEnd }: EntryListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null)
  // oxlint-disable-next-line react/incompatible-library -- the React Compiler is not used
  const rows = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 3,
    // So that the first render already has its rows.
    initialRect: { width: innerWidth, height: innerHeight },
  })
  const visible = rows.getVirtualItems()
  const nearEnd = (visible.at(-1)?.index ?? 0) > entries.length - ROWS_AHEAD
  useEffect(() => {
    if (nearEnd) onNearEnd()
  })
  return (
    <div ref={scroller} className="entries">
      <ul style={{ height: rows.getTotalSize() }}>
        {visible.map(({ index, start }) => (
          <li key={entries[index]!.id} style={{ height: ROW_HEIGHT, top: start }}>
            <EntryRow entry={entries[index]!} query={query} />
          </li>
        ))}
      </ul>
    </div>
  )
}

function moveFocus(event: KeyboardEvent): void {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return
  event.preventDefault()
  const row = event.currentTarget.parentElement
  const next = event.key === 'ArrowDown' ? row?.nextElementSibling : row?.previousElementSibling
  next?.querySelector('a')?.focus()
}

const EntryRow = memo(function EntryRow({ entry, query }: { entry: HistoryEntry; query: string }): ReactNode {
  const { t } = useTranslation()
  const { id, at, kind, images, prompt, text, by, attempts } = entry
  const Icon = kind === 'search' ? Globe : kind === 'test' ? FlaskConical : MessageSquare
  const excerpt = by?.provider === 'ocr' ? text : text.replaceAll(/```\w*|\*\*|`|^#+ |^[-*] /gm, '')
  // In the user's language, where the text is the service's own English. A search shows the words that it found.
  const outcome = by ? kind === 'test' && t('providers.verdict.ok') : endOf(attempts)
  return (
    <a className="entry row" href={hrefOf('history', id)} onKeyDown={moveFocus}>
      {images[0] ? (
        <Thumbnail id={images[0].id} />
      ) : (
        <span className="thumbnail">
          <Icon />
        </span>
      )}
      <span className="grow">
        <span className="title truncate">
          <Marked
            text={prompt || images.map(({ name }) => name).join(', ') || t(`history.kind.${kind}`)}
            query={query}
          />
        </span>
        <span className="hint truncate">
          {!by && <CircleAlert aria-label={t('read.state.failed')} />}
          <Marked text={(!query && outcome) || excerpt} query={query} />
        </span>
      </span>
      <span className="facts hint">
        <time>{formatMoment(at)}</time>
        <Recipients attempts={attempts} />
      </span>
    </a>
  )
})

function Marked({ text, query }: { text: string; query: string }): ReactNode {
  if (!query) return text
  const words = query.split(/\s+/).map((word) => word.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&'))
  return text
    .split(new RegExp(`(${words.join('|')})`, 'i'))
    .map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))
}
