import { Archive, Check, ChevronRight } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Snapshot } from '../../shared/api/backups.ts'
import type { DshHome } from '../../shared/api/dsh.ts'
import { useAction, useApi } from '../data/queries.ts'
import { call } from '../host/index.ts'
import { Button } from '../ui/button.tsx'
import { Select } from '../ui/controls.tsx'
import { formatDay, formatList, formatMoment, formatTime } from '../ui/format.ts'
import { Section } from '../ui/layout.tsx'
import { Badge, Empty, Loaded } from '../ui/states.tsx'
import { toast } from '../ui/toast.tsx'
import { RestoreDialog } from './restore-dialog.tsx'

const PAGE_SIZE = 60
const NAMES_SHOWN = 2

export function Backups({ home }: { home: DshHome }): ReactNode {
  const { t } = useTranslation()
  const [filter, setFilter] = useState('')
  const [shown, setShown] = useState(PAGE_SIZE)
  const [opened, setOpened] = useState<Snapshot>()
  const profile = filter || undefined
  const snapshots = useApi('backup.list', { home: home.path, profile })
  const create = useAction(() => call('backup.create', { home: home.path }).then(() => toast(t('backups.created'))))
  return (
    <>
      <div className="row wrap">
        <p className="grow muted backups-intro">{t('backups.intro')}</p>
        <Select
          label={t('backups.scope')}
          value={filter}
          options={[
            { value: '', label: t('backups.wholeHome') },
            ...home.profiles.map(({ name }) => ({ value: name, label: name })),
          ]}
          onChange={setFilter}
        />
        <Button disabled={!home.exists} busy={create.isPending} onClick={() => create.mutate()}>
          {t('backups.create')}
        </Button>
      </div>
      <Loaded query={snapshots}>
        {(list) =>
          list.length === 0 ? (
            <Empty icon={Archive} title={t('backups.empty')} text={t('backups.emptyHint')} />
          ) : (
            <>
              {[...Map.groupBy(list.slice(0, shown), ({ at }) => formatDay(at))].map(([day, group]) => (
                <Section key={day} title={day}>
                  <ol className="timeline">
                    {group.map((snapshot) => (
                      <SnapshotItem key={snapshot.id} snapshot={snapshot} onOpen={() => setOpened(snapshot)} />
                    ))}
                  </ol>
                </Section>
              ))}
              {list.length > shown && <Button onClick={() => setShown(shown + PAGE_SIZE)}>{t('backups.older')}</Button>}
            </>
          )
        }
      </Loaded>
      {opened && (
        <RestoreDialog
          id={opened.id}
          title={`${opened.label ?? t(`backups.reason.${opened.reason}`)} · ${formatMoment(opened.at)}`}
          home={home.path}
          profile={profile}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  )
}

function SnapshotItem({ snapshot, onOpen }: { snapshot: Snapshot; onOpen: () => void }): ReactNode {
  const { t } = useTranslation()
  const { at, reason, label, changed, lastKnownGood, goodFor } = snapshot
  return (
    <li>
      <button type="button" className="row" onClick={onOpen}>
        <time className="hint">{formatTime(at)}</time>
        <span className="dot" data-tone={lastKnownGood ? 'good' : 'plain'} />
        <span className="grow">
          <span className="title truncate">{label ?? t(`backups.reason.${reason}`)}</span>
          <span className="hint truncate">
            {changed.length > NAMES_SHOWN
              ? t('backups.files', { count: changed.length })
              : formatList(changed) || t('backups.unchanged')}
          </span>
        </span>
        {lastKnownGood && (
          <span title={formatList(goodFor)}>
            <Badge tone="good">
              <Check />
              {t('backups.good')}
            </Badge>
          </span>
        )}
        <ChevronRight />
      </button>
    </li>
  )
}
