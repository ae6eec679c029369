import { Cloud, ShieldCheck, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Attempt } from '../../shared/api/attempt.ts'
import type { HistoryEntry } from '../../shared/api/history.ts'
import type { StoredImage } from '../../shared/api/images.ts'
import { usePicture } from '../data/pictures.ts'
import { useProviderName } from '../data/providers.ts'
import { useApi } from '../data/queries.ts'
import { call } from '../host/index.ts'
import { reopen } from '../read/intake.ts'
import { removeItems } from '../read/session.ts'
import { AnswerText } from '../ui/answer-text.tsx'
import { Button, CopyButton } from '../ui/button.tsx'
import { Confirm, Dialog } from '../ui/dialog.tsx'
import { formatBytes, formatDuration, formatMoment } from '../ui/format.ts'
import { Row, Section } from '../ui/layout.tsx'
import { BlobImage, Thumbnail } from '../ui/picture.tsx'
import { Badge, Callout, Loaded, Tile } from '../ui/states.tsx'
import { endOf } from './ending.ts'
import { Recipients } from './recipients.tsx'

export function EntryDialog({ id, onClose }: { id: number; onClose: () => void }): ReactNode {
  const { t } = useTranslation()
  const query = useApi('history.get', { id }, { gcTime: 0 })
  const [deleting, setDeleting] = useState(false)
  const entry = query.data
  const image = entry?.images[0]
  const remove = async (): Promise<void> => {
    await call('history.delete', { id })
    removeItems((item) => entry!.images.some((gone) => gone.id === item.image?.id))
    onClose()
  }
  const footer = entry && (
    <>
      <Button look="quiet" icon={Trash2} onClick={() => setDeleting(true)}>
        {t('delete')}
      </Button>
      <span className="grow" />
      <CopyButton text={entry.text} label={t('copy')} />
      {image && <Button onClick={() => reopen(entry)}>{t('history.open')}</Button>}
    </>
  )
  return (
    <>
      <Dialog
        wide
        title={image?.name ?? t(entry ? `history.kind.${entry.kind}` : 'page.history')}
        footer={footer}
        onClose={onClose}
      >
        <Loaded query={query}>{(loaded) => <Entry entry={loaded} />}</Loaded>
      </Dialog>
      {deleting && (
        <Confirm
          danger
          title={t('history.deleteTitle')}
          action={t('delete')}
          onConfirm={remove}
          onClose={() => setDeleting(false)}
        >
          <p className="muted">{t(image ? 'history.deleteImageText' : 'history.deleteText')}</p>
        </Confirm>
      )}
    </>
  )
}

function Entry({ entry }: { entry: HistoryEntry }): ReactNode {
  const { t } = useTranslation()
  const { at, kind, caller, totalMs, images, prompt, text, by, attempts } = entry
  const facts = [formatMoment(at), t(`history.kind.${kind}`), t(`history.caller.${caller}`), formatDuration(totalMs)]
  return (
    <>
      <p className="entry-facts row hint">
        <span className="grow">{facts.join(' · ')}</span>
        <Recipients attempts={attempts} />
      </p>
      {images.length > 0 && (
        <div className="entry-pictures row wrap">
          {images.length === 1 ? (
            <Preview image={images[0]!} />
          ) : (
            images.map(({ id }, index) => <Thumbnail key={index} id={id} />)
          )}
        </div>
      )}
      {prompt && <p className="entry-question">{prompt}</p>}
      {by ? (
        <AnswerText text={text || t('read.noText')} verbatim={by.provider === 'ocr' || kind === 'search'} />
      ) : (
        <Callout tone="bad" title={endOf(attempts) ?? t('read.state.failed')} detail={text} />
      )}
      {attempts.length > 0 && (
        <Section title={t('history.whereItWent')}>
          <div className="card">
            {attempts.map((attempt, index) => (
              <AttemptRow key={index} attempt={attempt} />
            ))}
          </div>
        </Section>
      )}
    </>
  )
}

function Preview({ image }: { image: StoredImage }): ReactNode {
  const { data: blob, error } = usePicture(image.id, 'preview')
  // The thumbnail outlives an original that the size cap has evicted.
  if (error) return <Thumbnail id={image.id} />
  return <div className="entry-preview">{blob && <BlobImage blob={blob} alt={image.name} />}</div>
}

function AttemptRow({ attempt }: { attempt: Attempt }): ReactNode {
  const { t } = useTranslation()
  const { provider, model, origin, local, status, failure, error, bytesSent, latencyMs } = attempt
  const went =
    local || !origin
      ? t('history.nothingLeft')
      : t('history.sent', { size: formatBytes(bytesSent), host: new URL(origin).host })
  return (
    <Row
      lead={<Tile icon={local ? ShieldCheck : Cloud} tone={local ? 'good' : 'accent'} />}
      title={
        <>
          {useProviderName()(provider)}
          {provider !== 'ocr' && <span className="hint">{model}</span>}
        </>
      }
      hint={
        <>
          <p>{went}</p>
          <p>{error}</p>
        </>
      }
    >
      {status === 'ok' ? (
        <span className="hint">{formatDuration(latencyMs)}</span>
      ) : (
        <Badge tone={failure ? 'bad' : 'plain'}>{t(failure ? `failure.${failure}` : 'read.state.cancelled')}</Badge>
      )}
    </Row>
  )
}
