import { useState, useSyncExternalStore, type ReactNode } from 'react'
import { hyperThemes, type HyperTheme } from '../../../shared/hyper.ts'
import styles from '../../browser/card.css?raw'
import type { ThemeChoice } from './choice.ts'

const english = {
  label: 'Theme of the hyper profile',
  unsaved: 'Not saved: the dsh-companion service does not answer.',
  'hyper-ink': 'Ink',
  'hyper-paper': 'Paper',
  dsh: "dsh's own",
}

const chinese: typeof english = {
  label: 'hyper 配置的主题',
  unsaved: '未保存：dsh-companion 服务没有响应。',
  'hyper-ink': '墨色',
  'hyper-paper': '纸色',
  dsh: '跟随 dsh',
}

export function ThemeRow({ choice, language }: { choice: ThemeChoice; language: string }): ReactNode {
  const words = language.startsWith('zh') ? chinese : english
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
      <label className="dshc-row">
        <span className="dshc-label">{words.label}</span>
        <select className="dshc-control" value={current} onChange={({ target }) => choose(target.value as HyperTheme)}>
          {hyperThemes.map((theme) => (
            <option key={theme} value={theme}>
              {words[theme]}
            </option>
          ))}
        </select>
      </label>
      {unsaved && (
        <p role="alert" className="dshc-problem">
          {words.unsaved}
        </p>
      )}
    </div>
  )
}
