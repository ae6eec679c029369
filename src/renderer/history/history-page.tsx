import './history.css'
import { useInfiniteQuery } from '@tanstack/react-query'
import { Clock, Search, Trash2 } from 'lucide-react'
import { useDeferredValue, useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { navigate, useRoute } from '../app/route.ts'
import { changeSetting, useSettings } from '../data/settings.ts'
import { call } from '../host/index.ts'
import { removeItems } from '../read/session.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Confirm } from '../ui/dialog.tsx'
import { PageHeader } from '../ui/layout.tsx'
import { Callout, Empty, Loaded } from '../ui/states.tsx'
import { EntryDialog } from './entry-dialog.tsx'
import { EntryList } from './entry-list.tsx'
import { historyQuery } from './query.ts'

export function HistoryPage(): ReactNode {
  const { t } = useTranslation()
  const { detail } = useRoute()
  const { enabled } = useSettings().history
  const [typed, setTyped] = useState('')
  const [clearing, setClearing] = useState(false)
  const query = useDeferredValue(typed.trim())
  const list = useInfiniteQuery(historyQuery(query))
  // Read while drawing, since the query reports changes only to what was read.
  const canLoadMore = list.hasNextPage && !list.isFetching && !list.isError
  const loadMore = (): void => {
    if (canLoadMore) void list.fetchNextPage()
  }
  const clear = async (): Promise<void> => {
    await call('history.clear', {})
    removeItems(({ image }) => image !== undefined)
  }
  return (
    <>
      <PageHeader title={t('page.history')}>
        <label className="search">
          <Search />
          <input
            className="input"
            type="search"
            maxLength={200}
            aria-label={t('history.search')}
            placeholder={t('history.search')}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            onKeyDown={({ key, nativeEvent }) => {
              if (key === 'ArrowDown' && !nativeEvent.isComposing)
                document.querySelector<HTMLElement>('.entry')?.focus()
            }}
          />
        </label>
        <IconButton icon={Trash2} label={t('history.clear')} onClick={() => setClearing(true)} />
      </PageHeader>
      <div className="banners stack">
        {!enabled && (
          <Callout tone="plain" title={t('history.off')}>
            <Button onClick={() => changeSetting('history.enabled', true)}>{t('history.turnOn')}</Button>
          </Callout>
        )}
      </div>
      {list.data?.length ? (
        <EntryList key={query} entries={list.data} query={query} onNearEnd={loadMore} />
      ) : (
        <div className="page-body">
          <Loaded query={list}>
            {() =>
              query ? (
                <Empty icon={Search} title={t('history.noMatch', { query })} text={t('history.noMatchHint')} />
              ) : (
                <Empty icon={Clock} title={t('history.empty')} text={t('history.emptyHint')}>
                  <Button onClick={() => navigate('read')}>{t('history.readOne')}</Button>
                </Empty>
              )
            }
          </Loaded>
        </div>
      )}
      {detail && <EntryDialog key={detail} id={Number(detail)} onClose={() => navigate('history')} />}
      {clearing && (
        <Confirm
          danger
          title={t('history.clearTitle')}
          action={t('history.clear')}
          onConfirm={clear}
          onClose={() => setClearing(false)}
        >
          <p className="muted">{t('history.clearText')}</p>
        </Confirm>
      )}
    </>
  )
}
