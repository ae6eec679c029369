import { useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import sampleUrl from '../../../resources/sample.png'
import { useApi } from '../data/queries.ts'
import { call, putImage } from '../host/index.ts'
import { sampleFile } from '../read/intake.ts'
import { Credit, ReadingText } from '../read/turn-view.tsx'
import { AnswerText } from '../ui/answer-text.tsx'
import { Button } from '../ui/button.tsx'
import { Callout, Loaded } from '../ui/states.tsx'
import { Step, type StepProps } from './step.tsx'

export function TryStep({ onBack, onNext }: StepProps): ReactNode {
  const { t } = useTranslation()
  const [streamed, setStreamed] = useState('')
  const connected = useApi('dsh.homes', {}).data?.some(({ connection }) => connection === 'connected')
  const reading = useQuery({
    queryKey: ['sample'],
    gcTime: 0,
    async queryFn({ signal }) {
      setStreamed('')
      const file = await sampleFile()
      const { id } = await putImage(file, file.name, signal)
      return call(
        'vision.describe',
        { images: [id] },
        { signal, onEvent: (event) => setStreamed((text) => (event.type === 'text' ? text + event.text : '')) },
      )
    },
  })
  return (
    <Step
      title={t('wizard.try.title')}
      text={t('wizard.try.text')}
      onBack={onBack}
      actions={
        <Button large look="primary" onClick={onNext}>
          {t('wizard.try.finish')}
        </Button>
      }
    >
      <div className="trial">
        <img src={sampleUrl} alt={t('wizard.try.sample')} />
        <article className="stack" aria-label={t('read.reading')}>
          {reading.isPending && streamed ? (
            <AnswerText text={streamed} verbatim={false} />
          ) : (
            <Loaded query={reading}>{(result) => <ReadingText reading={result} />}</Loaded>
          )}
          <output className="hint">{reading.data && <Credit reading={reading.data} />}</output>
        </article>
      </div>
      {reading.data && reading.data.source !== 'stand-in' && (
        <Callout
          tone="good"
          title={t('wizard.try.done')}
          detail={t(connected ? 'wizard.try.inDsh' : 'wizard.try.here')}
        />
      )}
    </Step>
  )
}
