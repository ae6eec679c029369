import { useEffect, useState, type ReactNode } from 'react'
import { Row } from '../../browser/row.tsx'
import type { SavedSettings } from './settings.ts'
import type { Words } from './words.ts'

interface TextOnlyProps {
  settings: SavedSettings
  words: Words
  running: boolean
}

export function TextOnlyRow({ settings, words, running }: TextOnlyProps): ReactNode {
  const [textOnly, setTextOnly] = useState(false)
  useEffect(() => {
    settings.get().then(
      (saved) => setTextOnly(saved.textOnly),
      () => {}, // The card says that the app is not running.
    )
  }, [settings, running])
  const choose = (value: boolean): void => {
    setTextOnly(value)
    settings.set('textOnly', value).catch(() => setTextOnly(!value))
  }
  return (
    <Row label={words.textOnly} hint={words.textOnlyHint}>
      <input type="checkbox" checked={textOnly} onChange={({ target }) => choose(target.checked)} />
    </Row>
  )
}
