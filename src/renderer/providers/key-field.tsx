import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { KeyInput } from '../../shared/api/providers.ts'
import { useApi } from '../data/queries.ts'
import { Field } from '../ui/controls.tsx'

export interface TypedKey {
  text: string
  /** `text` names an environment variable. */
  isVariable: boolean
}

export const noKey: TypedKey = { text: '', isVariable: false }

export function keyInputOf({ text, isVariable }: TypedKey): KeyInput | undefined {
  const trimmed = text.trim()
  if (!trimmed) return undefined
  return isVariable ? { env: trimmed } : { value: trimmed }
}

interface KeyFieldProps {
  value: TypedKey
  /** The variable to suggest. */
  variable?: string
  required?: boolean
  placeholder?: string
  aside?: ReactNode
  onChange: (value: TypedKey) => void
  onPasteKey?: (key: string) => void
}

/** Takes a key, and says where it will be kept. A saved key never comes back to the window. */
export function KeyField({
  value,
  variable = '',
  placeholder,
  onChange,
  onPasteKey,
  ...field
}: KeyFieldProps): ReactNode {
  const { t } = useTranslation()
  const keychain = useApi('providers.keychain', {}).data?.state ?? 'ready'
  const { text, isVariable } = value
  return (
    <Field
      {...field}
      label={t(isVariable ? 'providers.key.variable' : 'providers.key.label')}
      name="key"
      type={isVariable ? 'text' : 'password'}
      placeholder={isVariable ? variable : (placeholder ?? t('providers.key.paste'))}
      hint={
        <>
          {t(isVariable ? 'providers.key.variableHint' : `providers.key.kept.${keychain}`)}{' '}
          <button
            type="button"
            className="link"
            onClick={() => onChange(isVariable ? noKey : { text: variable, isVariable: true })}
          >
            {t(isVariable ? 'providers.key.useKey' : 'providers.key.useVariable')}
          </button>
        </>
      }
      value={text}
      onChange={(typed) => onChange({ text: typed, isVariable })}
      onPaste={(event) => {
        const pasted = event.clipboardData.getData('text/plain').trim()
        if (isVariable || !pasted || !onPasteKey) return
        // Nobody can edit a masked key, so a paste replaces it.
        event.preventDefault()
        onChange({ text: pasted, isVariable })
        onPasteKey(pasted)
      }}
    />
  )
}
