import './dsh.css'
import { ChevronRight, Folder } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { FileChange } from '../../shared/api/dsh.ts'
import { shortPath } from '../ui/format.ts'
import { Badge } from '../ui/states.tsx'

/** A lockfile's diff can be far longer than anyone reads here. */
const MAX_LINES = 400
const tones = { added: 'good', changed: 'accent', removed: 'bad' } as const

/** Files that change, each with its diff. */
export function Changes({ home, changes, open }: { home: string; changes: FileChange[]; open?: boolean }): ReactNode {
  const { t } = useTranslation()
  if (changes.length === 0) return <p className="muted">{t('dsh.noChanges')}</p>
  return (
    <div className="card changes">
      {changes.map(({ path, change, diff }) => {
        const heading = (
          <>
            {diff ? <ChevronRight /> : <Folder />}
            <code className="grow" title={path}>
              {path.startsWith(home) ? path.slice(home.length + 1) : shortPath(path)}
            </code>
            <Badge tone={tones[change]}>{t(`dsh.change.${change}`)}</Badge>
          </>
        )
        return diff ? (
          <details key={path} open={open}>
            <summary className="file row">{heading}</summary>
            <Diff text={diff} />
          </details>
        ) : (
          <div key={path} className="file row">
            {heading}
          </div>
        )
      })}
    </div>
  )
}

function Diff({ text }: { text: string }): ReactNode {
  const { t } = useTranslation()
  const all = text.trimEnd().split('\n')
  // The file's name is in the heading already.
  const lines = all.slice(all.findIndex((line) => line.startsWith('@@')) + 1)
  return (
    <pre className="diff">
      {lines.slice(0, MAX_LINES).map((line, index) => {
        const Line = line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span'
        return <Line key={index}>{line.startsWith('@@') ? '⋯' : line.slice(1) || ' '}</Line>
      })}
      {lines.length > MAX_LINES && <span>{t('dsh.moreLines', { count: lines.length - MAX_LINES })}</span>}
    </pre>
  )
}
