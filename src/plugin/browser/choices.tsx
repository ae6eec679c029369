import type { ReactNode } from 'react'
import type { CardChoices, CardState } from '../../shared/plugin-page.ts'
import { modes } from '../../shared/plugin.ts'
import { MODES_SLOT, type RenderSlot } from './dsh-page.ts'
import { Row } from './row.tsx'
import type { Words } from './words.ts'

interface ChoicesProps {
  state: CardState
  words: Words
  renderSlot: RenderSlot
  choose: (choice: keyof CardChoices, value: string | boolean | undefined) => void
}

export function Choices({ state, words, renderSlot, choose }: ChoicesProps): ReactNode {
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
  const modeRows = (
    <>
      <Row label={words.sharedMode} hint={words.modeHints[state.sharedMode]}>
        {modeMenu('sharedMode')}
      </Row>
      <Row label={words.ownMode} hint={state.ownMode && words.modeHints[state.ownMode]}>
        {modeMenu('ownMode')}
      </Row>
    </>
  )
  const running = state.service === 'running'
  return (
    <fieldset disabled={!running}>
      <Row label={words.served(state.profile)}>{toggle('served')}</Row>
      {renderSlot(MODES_SLOT, { running }, { fallback: modeRows })}
      <Row label={words.readOnPaste} hint={words.readOnPasteHint}>
        {toggle('readOnPaste')}
      </Row>
    </fieldset>
  )
}
