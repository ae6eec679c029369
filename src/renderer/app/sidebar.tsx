import { Clock, Layers, ScanText, Settings2, SquareTerminal } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Page } from '../../shared/desktop.ts'
import { connection } from '../data/events.ts'
import { useApi } from '../data/queries.ts'
import { useSettings } from '../data/settings.ts'
import { useStore } from '../data/store.ts'
import { Brand } from '../ui/brand.tsx'
import { mainPages } from './commands.ts'
import { hrefOf } from './route.ts'

const icons = { read: ScanText, history: Clock, providers: Layers, dsh: SquareTerminal, settings: Settings2 }
const tones = { down: 'bad', working: 'accent', attention: 'warn', localOnly: 'good', ready: 'good' }

export function Sidebar({ current }: { current: Page }): ReactNode {
  const { t } = useTranslation()
  const state = useServiceState()
  return (
    <header className="sidebar">
      <Brand />
      <nav aria-label={t('shell.pages')}>
        {mainPages.map((page) => {
          const Icon = icons[page]
          return (
            <a key={page} className="row" href={hrefOf(page)} aria-current={page === current ? 'page' : undefined}>
              <Icon />
              <span className="label">{t(`page.${page}`)}</span>
            </a>
          )
        })}
      </nav>
      <p className="service-state row hint" title={t(`shell.state.${state}`)}>
        <span className="dot" data-tone={tones[state]} />
        <span className="label">{t(`shell.state.${state}`)}</span>
      </p>
    </header>
  )
}

function useServiceState(): keyof typeof tones {
  const link = useStore(connection)
  const { localOnly } = useSettings()
  const { data: status } = useApi('service.status', {})
  if (link === 'down' || link === 'signed-out') return 'down'
  if (status?.working) return 'working'
  if (status?.notices.length) return 'attention'
  return localOnly ? 'localOnly' : 'ready'
}
