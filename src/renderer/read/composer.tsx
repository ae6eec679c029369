import { ArrowUp, SquareDashed, X } from 'lucide-react'
import { useState, type ReactNode, type Ref } from 'react'
import { useTranslation } from 'react-i18next'
import type { Box } from '../../shared/api/images.ts'
import { hrefOf } from '../app/route.ts'
import { useSettings } from '../data/settings.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Badge } from '../ui/states.tsx'

const COMPOSING_KEY_CODE = 229

interface ComposerProps {
  field: Ref<HTMLTextAreaElement>
  canAsk: boolean
  textOnly: boolean
  region?: Box
  onClear: () => void
  onSubmit: (prompt?: string) => void
}

/** Where a question is typed or, with nobody to ask, an area is read. */
export function Composer({ field, canAsk, textOnly, region, onClear, onSubmit }: ComposerProps): ReactNode {
  const { t } = useTranslation()
  const { localOnly } = useSettings()
  const [text, setText] = useState('')
  const prompt = text.trim() || undefined
  const area = region && (
    <Badge tone="accent">
      <SquareDashed />
      {t('read.area')}
      <button type="button" aria-label={t('read.clearArea')} onClick={onClear}>
        <X />
      </button>
    </Badge>
  )
  if (!canAsk) {
    return (
      <div className="composer plain row">
        {area}
        <span className="grow hint">{!region && t('read.dragHint')}</span>
        {region ? (
          <Button look="primary" onClick={() => onSubmit()}>
            {t('read.readArea')}
          </Button>
        ) : (
          !textOnly &&
          !localOnly && (
            <a className="link" href={hrefOf('providers')}>
              {t('read.addProvider')}
            </a>
          )
        )}
      </div>
    )
  }
  const submit = (): void => {
    if (!prompt && !region) return
    onSubmit(prompt)
    setText('')
  }
  return (
    <div className="composer row">
      {area}
      <textarea
        ref={field}
        className="grow"
        rows={1}
        aria-label={t('read.question')}
        placeholder={t(region ? 'read.askArea' : 'read.askImage')}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          // An input method takes Enter and Escape. Safari ends the composition first, and gives itself away by the code.
          if (event.nativeEvent.isComposing || event.keyCode === COMPOSING_KEY_CODE) return
          if (event.key === 'Escape') onClear()
          if (event.key !== 'Enter' || event.shiftKey) return
          event.preventDefault()
          submit()
        }}
      />
      <IconButton look="primary" icon={ArrowUp} label={t('read.ask')} disabled={!prompt && !region} onClick={submit} />
    </div>
  )
}
