import { Cloud, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { hrefOf } from '../app/route.ts'
import { nameOf, useReaders } from '../data/providers.ts'
import { useAction } from '../data/queries.ts'
import { useSettings } from '../data/settings.ts'
import { Button } from '../ui/button.tsx'
import { formatList, isMac } from '../ui/format.ts'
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

function Illustration(): ReactNode {
  return (
    <svg className="illustration" viewBox="0 0 148 104" aria-hidden>
      <g transform="rotate(-8 46 54)">
        <rect className="sheet" x="10" y="20" width="76" height="64" rx="10" />
        <circle className="ink" cx="31" cy="40" r="6" />
        <path className="wash" d="M17 70l17-15 11 9 14-17 20 22v3a5 5 0 0 1-5 5H22a5 5 0 0 1-5-5z" />
      </g>
      <g transform="rotate(6 106 54)">
        <rect className="sheet" x="76" y="16" width="60" height="74" rx="10" />
        <rect className="ink" x="87" y="31" width="24" height="5" rx="2.5" />
        {[38, 32, 38, 20].map((width, line) => (
          <rect key={line} className="wash" x="87" y={44 + line * 9} width={width} height="4" rx="2" />
        ))}
      </g>
    </svg>
  )
}
