import { useState, useSyncExternalStore, type CSSProperties, type ReactNode } from 'react'
import { hyperThemes, type HyperTheme } from '../../../shared/hyper.ts'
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

// Inline, since the card's style sheet is there only in a home that is connected.
const styles = {
  row: {
    display: 'flex',
    alignItems: 'center',
    justifyContent: 'space-between',
    gap: 24,
    padding: '14px 0',
    borderBottom: '1px solid var(--dsw-alias-border-l2)',
    color: 'var(--dsw-alias-label-primary)',
    fontSize: 14,
  },
  problem: { display: 'block', color: 'var(--dsw-alias-state-error-primary)' },
  menu: {
    height: 36,
    padding: '0 14px',
    border: 0,
    borderRadius: 18,
    background: 'var(--dsw-alias-bg-module-platform)',
    color: 'inherit',
    font: 'inherit',
  },
} satisfies Record<string, CSSProperties>

export function ThemeRow({ choice, language }: { choice: ThemeChoice; language: string }): ReactNode {
  const words = language.startsWith('zh') ? chinese : english
  const current = useSyncExternalStore(choice.subscribe, choice.current)
  const [unsaved, setUnsaved] = useState(false)
  const choose = (theme: HyperTheme): void => {
    setUnsaved(false)
    choice.choose(theme).catch(() => setUnsaved(true))
  }
  return (
    <label style={styles.row}>
      <span>
        {words.label}
        {unsaved && (
          <span role="alert" style={styles.problem}>
            {words.unsaved}
          </span>
        )}
      </span>
      <select style={styles.menu} value={current} onChange={({ target }) => choose(target.value as HyperTheme)}>
        {hyperThemes.map((theme) => (
          <option key={theme} value={theme}>
            {words[theme]}
          </option>
        ))}
      </select>
    </label>
  )
}
