import { Unplug, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Notice } from '../../shared/api/service.ts'
import type { Page } from '../../shared/desktop.ts'
import { fromErrorBody } from '../../shared/errors.ts'
import { connection } from '../data/events.ts'
import { useAction, useApi } from '../data/queries.ts'
import { useStore } from '../data/store.ts'
import { call, desktop } from '../host/index.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Callout, Empty } from '../ui/states.tsx'
import { hrefOf } from './route.ts'

const remedies: Partial<Record<Notice['code'], [Page, string?]>> = {
  key_dead: ['providers'],
  quota_spent: ['providers'],
  dsh_problem: ['dsh', 'health'],
}

/** What stands above every page: a lost service, and its notices. */
export function Banners({ outageOnly }: { outageOnly?: boolean }): ReactNode {
  const { t } = useTranslation()
  const link = useStore(connection)
  const { data: status } = useApi('service.status', {})
  const dismiss = useAction((id: string) => call('service.dismissNotice', { id }))
  const outage = useOutage()
  if (link === 'down' || link === 'signed-out') {
    return (
      <div className="banners stack">
        <Callout tone="bad" title={outage.title} detail={outage.text}>
          {outage.action}
        </Callout>
      </div>
    )
  }
  if (outageOnly) return null
  return (
    <div className="banners stack">
      {status?.notices.map(({ id, code, subject, message }) => (
        <Callout key={id} tone="warn" title={t(`notice.${code}`, { subject })} tooltip={message}>
          {remedies[code] && (
            <a className="link" href={hrefOf(...remedies[code])}>
              {t('shell.look')}
            </a>
          )}
          <IconButton icon={X} label={t('dismiss')} onClick={() => dismiss.mutate(id)} />
        </Callout>
      ))}
    </div>
  )
}

/** The whole window, when the service has never answered. */
export function Unreachable(): ReactNode {
  const { title, text, action } = useOutage()
  return (
    <main className="unreachable">
      <Empty icon={Unplug} title={title} text={text}>
        {action}
      </Empty>
    </main>
  )
}

function useOutage(): { title: string; text: string; action?: ReactNode } {
  const { t } = useTranslation()
  const link = useStore(connection)
  const start = useAction(
    async () => {
      const { error } = await desktop!.startService()
      if (error) throw fromErrorBody(error)
    },
    { showsOwnError: true },
  )
  if (link === 'signed-out') return { title: t('shell.signedOut'), text: t('shell.signedOutHint') }
  if (!desktop) return { title: t('error.service_down'), text: t('shell.downInBrowser') }
  return {
    title: t('error.service_down'),
    text: start.error?.message ?? t('shell.downOnDesktop'),
    action: (
      <Button busy={start.isPending} onClick={() => start.mutate()}>
        {t('shell.start')}
      </Button>
    ),
  }
}
