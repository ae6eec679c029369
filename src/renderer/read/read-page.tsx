import './read.css'
import { X } from 'lucide-react'
import { Suspense, useRef, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { useReaders } from '../data/providers.ts'
import { useStore } from '../data/store.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Segmented } from '../ui/controls.tsx'
import { PageHeader } from '../ui/layout.tsx'

import { onDemand } from '../ui/on-demand.tsx'
import { ErrorNote, Skeleton } from '../ui/states.tsx'
import { ask } from './ask.ts'
import { DropZone } from './drop-zone.tsx'
import { Filmstrip } from './filmstrip.tsx'
import { addImages } from './intake.ts'
import { changeSession, dismissRefusal, session, type Item } from './session.ts'
import { Workspace } from './workspace.tsx'

const Review = onDemand(() => import('./review.tsx'))

export function ReadPage(): ReactNode {
  const { t } = useTranslation()
  const { items, selected, refusals, textOnly } = useStore(session)
  const item = items.find(({ key }) => key === selected)
  const hasReader = Boolean(useReaders()?.length)
  const picker = useRef<HTMLInputElement>(null)
  const pick = (): void => picker.current?.click()

  const setTextOnly = (chosen: boolean): void => {
    changeSession({ textOnly: chosen })
    if (item && !item.turns.some((turn) => turn.textOnly === chosen)) ask(item.key, { textOnly: chosen })
  }
  return (
    <>
      <PageHeader title={t('page.read')}>
        {(hasReader || textOnly) && (
          <Segmented
            label={t('read.mode')}
            value={textOnly ? 'text' : 'describe'}
            options={[
              { value: 'describe', label: t('read.describe') },
              { value: 'text', label: t('read.textOnly') },
            ]}
            onChange={(mode) => setTextOnly(mode === 'text')}
          />
        )}
      </PageHeader>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ currentTarget: input }) => {
          addImages([...(input.files ?? [])])
          input.value = ''
        }}
      />
      <div className="banners stack">
        {refusals.map(({ key, error, retry }) => (
          <ErrorNote key={key} error={error}>
            {retry && (
              <Button
                onClick={() => {
                  dismissRefusal(key)
                  retry()
                }}
              >
                {t('retry')}
              </Button>
            )}
            <IconButton icon={X} label={t('dismiss')} onClick={() => dismissRefusal(key)} />
          </ErrorNote>
        ))}
      </div>
      {item ? (
        <>
          <Suspense fallback={<Pending />}>
            <ItemView key={item.key} item={item} textOnly={textOnly} />
          </Suspense>
          <Filmstrip onPick={pick} />
        </>
      ) : (
        <DropZone textOnly={textOnly} onPick={pick} />
      )}
    </>
  )
}

function ItemView({ item, textOnly }: { item: Item; textOnly: boolean }): ReactNode {
  if (item.review) return <Review itemKey={item.key} {...item.review} />
  return item.image ? <Workspace item={item} image={item.image} textOnly={textOnly} /> : <Pending />
}

function Pending(): ReactNode {
  return (
    <div className="page-body">
      <Skeleton />
    </div>
  )
}
