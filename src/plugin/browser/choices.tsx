import type { ReactNode } from 'react'
import type { CardChoices, CardState } from '../../shared/plugin-page.ts'
import { modes } from '../../shared/plugin.ts'
import type { Words } from './words.ts'

interface ChoicesProps {
  state: CardState
  words: Words
  choose: (choice: keyof CardChoices, value: string | boolean | undefined) => void
}

export function Choices({ state, words, choose }: ChoicesProps): ReactNode {
  const toggle = (choice: 'served' | 'readOnPaste'): ReactNode => (
    <input type="checkbox" checked={state[choice]} onChange={({ target }) => choose(choice, target.checked)} />
  )
  const modeMenu = (choice: 'sharedMode' | 'ownMode'): ReactNode => (
    <select
      className="dshc-control"
      value={state[choice] ?? ''}
      onChange={({ target }) => choose(choice, target.value || undefined)}
    >
      {choice === 'ownMode' && <option value="">{words.sameAsAll}</option>}
      {modes.map((mode) => (
        <option key={mode} value={mode}>
          {words.modes[mode]}
        </option>
      ))}
    </select>
  )
  return (
    <fieldset disabled={state.service !== 'running'}>
      <Row label={words.served(state.profile)}>{toggle('served')}</Row>
      <Row label={words.sharedMode} hint={words.modeHints[state.sharedMode]}>
        {modeMenu('sharedMode')}
      </Row>
      <Row label={words.ownMode} hint={state.ownMode && words.modeHints[state.ownMode]}>
        {modeMenu('ownMode')}
      </Row>
      <Row label={words.readOnPaste} hint={words.readOnPasteHint}>
        {toggle('readOnPaste')}
      </Row>
    </fieldset>
  )
}

function Row({ label, hint, children }: { label: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <label className="dshc-row">
      <span className="dshc-label">
        {label}
        {hint && <span className="dshc-hint">{hint}</span>}
      </span>
      {children}
    </label>
  )
}
