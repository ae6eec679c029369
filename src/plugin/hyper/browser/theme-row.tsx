import { useState, useSyncExternalStore, type ReactNode } from 'react'
import { hyperThemes, type HyperTheme } from '../../../shared/hyper.ts'
import styles from '../../browser/card.css?raw'
import { Row } from '../../browser/row.tsx'
import type { ThemeChoice } from './choice.ts'
import type { Words } from './words.ts'

export function ThemeRow({ choice, words }: { choice: ThemeChoice; words: Words }): ReactNode {
  const current = useSyncExternalStore(choice.subscribe, choice.current)
  const [unsaved, setUnsaved] = useState(false)
  const choose = (theme: HyperTheme): void => {
    setUnsaved(false)
    choice.choose(theme).catch(() => setUnsaved(true))
  }
  return (
    <div className="dshc-card">
      {/* Outside the card nothing else brings its styles. */}
      <style>{styles}</style>
      <Row label={words.theme}>
        <select className="dshc-control" value={current} onChange={({ target }) => choose(target.value as HyperTheme)}>
          {hyperThemes.map((theme) => (
            <option key={theme} value={theme}>
              {words.themes[theme]}
            </option>
          ))}
        </select>
      </Row>
      {unsaved && (
        <p role="alert" className="dshc-problem">
          {words.unsaved}
        </p>
      )}
    </div>
  )
}
