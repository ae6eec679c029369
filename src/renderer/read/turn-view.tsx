import { CircleStop, RotateCw, SquareDashed } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Reading } from '../../shared/api/vision.ts'
import { useProviderName } from '../data/providers.ts'
import { AnswerText } from '../ui/answer-text.tsx'
import { Button, CopyButton, IconButton, Spinner } from '../ui/button.tsx'
import { formatDuration } from '../ui/format.ts'
import { Thumbnail } from '../ui/picture.tsx'
import { Callout, ErrorNote, Skeleton } from '../ui/states.tsx'
import { ask } from './ask.ts'
import { isUnderWay, type Turn } from './session.ts'

export function TurnView({ itemKey, turn }: { itemKey: number; turn: Turn }): ReactNode {
  const { t } = useTranslation()
  const { key, state, prompt, region, crop, text, reading, error } = turn
  const underWay = isUnderWay(turn)
  const again = (): void => ask(itemKey, turn, { replace: key, fresh: state === 'done' })
  return (
    <article className="turn stack" aria-label={prompt ?? t('read.reading')}>
      {(prompt ?? region) && (
        <p className="question row">
          {crop ? <Thumbnail id={crop} /> : region && <SquareDashed />}
          {prompt ?? t('read.area')}
        </p>
      )}
      {reading ? (
        <ReadingText reading={reading} />
      ) : text ? (
        <AnswerText text={text} verbatim={false} />
      ) : (
        underWay && <Skeleton />
      )}
      <ErrorNote error={error} />
      <div className="turn-footer row hint">
        {underWay && <Spinner />}
        <output className="grow truncate">{reading ? <Credit reading={reading} /> : t(`read.state.${state}`)}</output>
        {!underWay && text && <CopyButton text={text} />}
        {reading ? (
          <IconButton icon={RotateCw} label={t('read.again')} onClick={again} />
        ) : (
          <Button look="quiet" icon={underWay ? CircleStop : RotateCw} onClick={underWay ? turn.cancel : again}>
            {t(underWay ? 'cancel' : 'retry')}
          </Button>
        )}
      </div>
    </article>
  )
}

/** A finished reading, with what its reader must know about it. */
export function ReadingText({ reading }: { reading: Reading }): ReactNode {
  const { t } = useTranslation()
  const providerName = useProviderName()
  const { text, source, complete, notes, attempts } = reading
  const failures = attempts.flatMap(({ provider, failure }) =>
    failure ? [t('read.failure', { name: providerName(provider), reason: t(`failure.${failure}`) })] : [],
  )
  return (
    <>
      {source === 'stand-in' && (
        <Callout tone="warn" title={t('read.standIn')} detail={[...new Set(failures)].join(' · ')} tooltip={notes[0]} />
      )}
      {text ? <AnswerText text={text} verbatim={source !== 'provider'} /> : <p className="muted">{t('read.noText')}</p>}
      {!complete && <Callout tone="warn" title={t('read.incomplete')} detail={notes.join(' ')} />}
      {complete && source === 'provider' && notes.length > 0 && <p className="hint">{notes.join(' ')}</p>}
    </>
  )
}

/** Who answered, and how long it took. */
export function Credit({ reading: { by, cached, totalMs } }: { reading: Reading }): ReactNode {
  const { t } = useTranslation()
  const name = useProviderName()(by.provider)
  const parts = [
    name,
    by.provider === 'ocr' ? t('read.onlyText') : '',
    cached ? t('read.cached') : formatDuration(totalMs),
  ]
  return <span title={by.model}>{parts.filter(Boolean).join(' · ')}</span>
}
