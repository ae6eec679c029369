import { Cloud, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { hrefOf } from '../app/route.ts'
import { nameOf, useReaders } from '../data/providers.ts'
import { useAction } from '../data/queries.ts'
import { useSettings } from '../data/settings.ts'
import { Button } from '../ui/button.tsx'
import { formatList, isMac } from '../ui/format.ts'
import { Illustration } from '../ui/illustration.tsx'
import { addImages, sampleFile } from './intake.ts'

export function DropZone({ textOnly, onPick }: { textOnly: boolean; onPick: () => void }): ReactNode {
  const { t } = useTranslation()
  const trySample = useAction(async () => addImages([await sampleFile()]))
  return (
    <div className="drop-zone">
      <div className="empty">
        <Illustration />
        <h2>{t('read.dropTitle')}</h2>
        <p>
          {t('read.dropText')} <kbd>{isMac ? '⌘ V' : 'Ctrl V'}</kbd>
        </p>
        <div className="row">
          <Button look="primary" onClick={onPick}>
            {t('read.choose')}
          </Button>
          <Button onClick={() => trySample.mutate()}>{t('read.trySample')}</Button>
        </div>
      </div>
      <Destination textOnly={textOnly} />
    </div>
  )
}

/** Says where an image will go, before it is dropped. */
function Destination({ textOnly }: { textOnly: boolean }): ReactNode {
  const { t } = useTranslation()
  const { localOnly } = useSettings()
  const readers = useReaders()
  const remote = textOnly ? [] : (readers?.filter(({ local }) => !local) ?? [])
  return (
    <p className="destination row wrap hint">
      {readers && (remote.length > 0 ? <Cloud /> : <ShieldCheck />)}
      {readers &&
        (remote.length > 0 ? t('read.goesTo', { names: formatList(remote.map(nameOf)) }) : t('read.staysHere'))}
      {readers?.length === 0 && !localOnly && (
        <a className="link" href={hrefOf('providers')}>
          {t('read.addProvider')}
        </a>
      )}
    </p>
  )
}
