import { Cloud, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Attempt } from '../../shared/api/attempt.ts'
import { useProviderName } from '../data/providers.ts'
import { formatList } from '../ui/format.ts'

/** Who outside this machine got an entry's image or query. */
export function Recipients({ attempts }: { attempts: Attempt[] }): ReactNode {
  const { t } = useTranslation()
  const providerName = useProviderName()
  const names = new Set(attempts.filter(({ local }) => !local).map(({ provider }) => providerName(provider)))
  return (
    <span className="recipients row">
      {names.size > 0 ? <Cloud aria-label={t('history.sentTo')} /> : <ShieldCheck />}
      <span className="truncate">{names.size > 0 ? formatList([...names]) : t('history.stayed')}</span>
    </span>
  )
}
