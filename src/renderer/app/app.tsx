import { useQuery } from '@tanstack/react-query'
import { Suspense, useDeferredValue, useEffect, useEffectEvent, useLayoutEffect, type ReactNode } from 'react'
import type { Page } from '../../shared/desktop.ts'
import type { Settings } from '../../shared/settings/index.ts'
import { queryClient } from '../data/queries.ts'
import { changeSetting, settingsQuery } from '../data/settings.ts'
import { HistoryPage } from '../history/history-page.tsx'
import { historyQuery } from '../history/query.ts'
import { DropTarget } from '../read/drop-target.tsx'
import { ReadPage } from '../read/read-page.tsx'
import { onDemand } from '../ui/on-demand.tsx'
import { Toasts } from '../ui/toast.tsx'
import { Wizard } from '../wizard/wizard.tsx'
import { Banners, Unreachable } from './banners.tsx'
import { Boundary } from './boundary.tsx'
import { showLanguage, systemLanguage } from './language.ts'
import { hrefOf, routeOf, useRoute } from './route.ts'
import { Sidebar } from './sidebar.tsx'

// The pages that a window opens on come with it: a second round of requests costs more than their code.
const views = {
  read: ReadPage,
  history: HistoryPage,
  providers: onDemand(() => import('../providers/providers-page.tsx')),
  dsh: onDemand(() => import('../dsh/dsh-page.tsx')),
  settings: onDemand(() => import('../settings/settings-page.tsx')),
  setup: Wizard,
} satisfies Record<Page, unknown>

function firstPage({ window }: Settings): Page {
  return window.wizardStep === 'done' ? 'read' : 'setup'
}

/** Fetches what the first paint needs. */
export async function prepareApp(): Promise<void> {
  const { page = 'read' } = routeOf(location.hash)
  const view = views[page]
  await Promise.all([
    queryClient.fetchQuery(settingsQuery).then(({ language }) => showLanguage(language)),
    'load' in view && view.load(),
    page === 'history' && queryClient.prefetchInfiniteQuery(historyQuery('')),
  ])
}

export function App(): ReactNode {
  const { data: settings, errorUpdateCount } = useQuery(settingsQuery)
  if (!settings) return errorUpdateCount > 0 && <Unreachable />
  return (
    <Boundary>
      <Suspense>
        <Shell settings={settings} />
      </Suspense>
      <DropTarget />
      <Toasts />
    </Boundary>
  )
}

function Shell({ settings }: { settings: Settings }): ReactNode {
  useAppearance(settings)

  const { page: chosen } = useRoute()
  const page = chosen ?? firstPage(settings)
  useEffect(() => {
    if (!chosen) location.replace(hrefOf(page))
  }, [chosen, page])

  // The page that is shown stays until the next one has loaded.
  const shown = useDeferredValue(page)
  const View = views[shown]
  if (shown === 'setup') return <View />
  return (
    <div className="shell">
      <Sidebar current={page} />
      <main className="panel">
        <Banners />
        <Boundary key={shown}>
          <View />
        </Boundary>
      </main>
    </div>
  )
}

function useAppearance({ language, systemLanguage: reported, window: { theme } }: Settings): void {
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme
  }, [theme])
  useLayoutEffect(() => showLanguage(language), [language])

  // Once, so that two windows in different languages do not take turns for ever.
  const reportLanguage = useEffectEvent(() => {
    if (reported !== systemLanguage) changeSetting('systemLanguage', systemLanguage)
  })
  useEffect(() => reportLanguage(), [])
}
