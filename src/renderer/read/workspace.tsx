import { Maximize2, Minimize2, ScanText, Send } from 'lucide-react'
import { Suspense, useEffect, useRef, useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Box, StoredImage } from '../../shared/api/images.ts'
import { usePicture } from '../data/pictures.ts'
import { useReaders } from '../data/providers.ts'
import { useApi } from '../data/queries.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { onDemand } from '../ui/on-demand.tsx'
import { ErrorNote } from '../ui/states.tsx'
import { ask } from './ask.ts'
import { Composer } from './composer.tsx'
import type { Item } from './session.ts'
import { Spotlight, Stage } from './stage.tsx'
import { TurnView } from './turn-view.tsx'

const SendToDsh = onDemand(() => import('./send-to-dsh.tsx'))
const DOUBTFUL_BELOW = 0.85

interface WorkspaceProps {
  item: Item
  image: StoredImage
  textOnly: boolean
}

/** One image beside what was read in it. */
export function Workspace({ item, image, textOnly }: WorkspaceProps): ReactNode {
  const { t } = useTranslation()
  const canAsk = Boolean(useReaders()?.length) && !textOnly
  const [region, setRegion] = useState<Box>()
  const [enlarged, setEnlarged] = useState(false)
  const [sending, setSending] = useState(false)
  const turns = item.turns.filter((turn) => turn.textOnly === textOnly)

  // Until the user chooses, boxes show whenever OCR has already run.
  const [boxesChosen, setBoxesChosen] = useState<boolean>()
  const showBoxes = boxesChosen ?? turns[0]?.reading?.by.provider === 'ocr'
  const ocr = useApi('vision.ocr', { image: image.id }, { enabled: showBoxes, staleTime: Infinity })
  const preview = usePicture(image.id, 'preview')

  const field = useRef<HTMLTextAreaElement>(null)
  const log = useRef<HTMLDivElement>(null)
  const count = turns.length
  useEffect(() => {
    if (count > 1) log.current?.lastElementChild?.scrollIntoView({ block: 'start' })
  }, [count])

  const submit = (prompt?: string): void => {
    ask(item.key, { textOnly, prompt, region })
    setRegion(undefined)
    setEnlarged(false)
  }
  return (
    <div className="workspace" data-enlarged={enlarged || undefined}>
      <section className="picture-pane" aria-label={t('read.picture')}>
        <p className="caption row hint">
          <span className="truncate">{item.name}</span>
          <span>
            {image.width} × {image.height}
          </span>
        </p>
        <ErrorNote error={preview.error ?? (showBoxes && ocr.error)} />
        {preview.data ? (
          <Stage
            blob={preview.data}
            size={image}
            enlarged={enlarged}
            label={t('read.selectArea')}
            active={region}
            onDraw={(box, by) => {
              setRegion(box)
              if (by === 'pointer') field.current?.focus()
            }}
            onAdjust={setRegion}
            onClear={() => setRegion(undefined)}
          >
            {showBoxes &&
              ocr.data?.lines.map(({ box, text, confidence }, index) => (
                <rect key={index} className={confidence < DOUBTFUL_BELOW ? 'line doubtful' : 'line'} {...box}>
                  <title>{text}</title>
                </rect>
              ))}
            {region && <Spotlight size={image} region={region} />}
          </Stage>
        ) : (
          <div className="stage" />
        )}
        <div className="tools row">
          <IconButton
            icon={ScanText}
            label={t('read.boxes')}
            aria-pressed={showBoxes}
            busy={ocr.isLoading}
            onClick={() => setBoxesChosen(!showBoxes)}
          />
          <IconButton
            icon={enlarged ? Minimize2 : Maximize2}
            label={t(enlarged ? 'read.shrink' : 'read.enlarge')}
            onClick={() => setEnlarged(!enlarged)}
          />
          <span className="grow" />
          <Button look="quiet" icon={Send} onClick={() => setSending(true)}>
            {t('read.send.action')}
          </Button>
        </div>
      </section>
      <div ref={log} className="turns">
        {turns.map((turn) => (
          <TurnView key={turn.key} itemKey={item.key} turn={turn} />
        ))}
        {count === 0 && (
          <div className="empty">
            <Button onClick={() => ask(item.key, { textOnly })}>
              {t(textOnly ? 'read.readText' : 'read.describeThis')}
            </Button>
          </div>
        )}
      </div>
      <Composer
        field={field}
        canAsk={canAsk}
        textOnly={textOnly}
        region={region}
        onClear={() => setRegion(undefined)}
        onSubmit={submit}
      />
      <Suspense>{sending && <SendToDsh image={image} onClose={() => setSending(false)} />}</Suspense>
    </div>
  )
}
