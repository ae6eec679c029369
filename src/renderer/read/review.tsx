import { useQuery } from '@tanstack/react-query'
import { Maximize2, Minimize2, Undo2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Box } from '../../shared/api/images.ts'
import { useAction } from '../data/queries.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Row } from '../ui/layout.tsx'
import { Callout, Loaded } from '../ui/states.tsx'
import { approve, previewOf } from './intake.ts'
import { changeItem, removeItems } from './session.ts'
import { Stage } from './stage.tsx'

export default function Review({ itemKey, file, hidden }: { itemKey: number; file: File; hidden: Box[] }): ReactNode {
  const { t } = useTranslation()
  const [enlarged, setEnlarged] = useState(false)
  const preview = useQuery({
    queryKey: ['review', itemKey],
    queryFn: ({ signal }) => previewOf(file, signal),
    gcTime: 0,
  })
  const frames = preview.data?.frames ?? 1
  const send = useAction(() => approve(itemKey, file, hidden))
  const setHidden = (boxes: Box[]): void => changeItem(itemKey, () => ({ review: { file, hidden: boxes } }))
  return (
    <section className="review picture-pane" aria-label={t('read.review.title')}>
      <Row title={t('read.review.title')} hint={t('read.review.hint')} />
      {frames > 1 && <Callout tone="warn" title={t('read.review.frames', { frames })} />}
      <div className="review-picture">
        <Loaded query={preview}>
          {(picture) => (
            <Stage
              blob={picture.blob}
              size={picture}
              enlarged={enlarged}
              label={t('read.review.draw')}
              active={hidden.at(-1)}
              onDraw={(box) => setHidden([...hidden, box])}
              onAdjust={(box) => setHidden(hidden.with(-1, box))}
            >
              {hidden.map((box, index) => (
                <rect key={index} className="hidden" {...box} />
              ))}
            </Stage>
          )}
        </Loaded>
      </div>
      <div className="tools row">
        <IconButton
          icon={enlarged ? Minimize2 : Maximize2}
          label={t(enlarged ? 'read.shrink' : 'read.enlarge')}
          onClick={() => setEnlarged(!enlarged)}
        />
        <Button look="quiet" icon={Undo2} disabled={hidden.length === 0} onClick={() => setHidden(hidden.slice(0, -1))}>
          {t('undo')}
        </Button>
        <span className="grow" />
        <Button onClick={() => removeItems(({ key }) => key === itemKey)}>{t('read.review.discard')}</Button>
        <Button look="primary" disabled={!preview.data} busy={send.isPending} onClick={() => send.mutate()}>
          {t(hidden.length > 0 ? 'read.review.sendHidden' : 'read.review.send')}
        </Button>
      </div>
    </section>
  )
}
