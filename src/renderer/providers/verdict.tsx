import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Check, Quota } from '../../shared/api/providers.ts'
import { formatDuration, formatMoment, formatNumber } from '../ui/format.ts'
import { Callout } from '../ui/states.tsx'
import { regionName } from './choices.ts'

const LOW_PERCENT = 15

export function VerdictNote({ verdict, children }: { verdict: Check; children?: ReactNode }): ReactNode {
  const { t } = useTranslation()
  const { code, message, region = '', proxy, model, latencyMs, search } = verdict
  const title = t(`providers.verdict.${code}`, { region: regionName(region), proxy, model })
  if (code !== 'ok') {
    return (
      <Callout tone="bad" title={title} detail={message}>
        {children}
      </Callout>
    )
  }
  const facts = [
    t('providers.passed', { time: formatDuration(latencyMs) }),
    search &&
      (search.code === 'ok' ? t('providers.searchWorks') : t('providers.searchFails', { reason: search.message })),
  ]
  return (
    <Callout tone="good" title={title} detail={facts.filter(Boolean).join(' · ')}>
      {children}
    </Callout>
  )
}

export function QuotaMeters({ quota: { windows, balance } }: { quota: Quota }): ReactNode {
  const { t } = useTranslation()
  const named = new Set(windows.map(({ name }) => name)).size > 1
  return (
    <>
      {windows.map(({ name, period, remainingPercent: percent, resetsAt }) => {
        const label = `${t(`providers.quota.${period}`)}${named ? ` · ${name}` : ''}`
        return (
          <div
            key={label}
            className="stat"
            title={resetsAt ? t('providers.quota.resets', { when: formatMoment(resetsAt) }) : undefined}
          >
            <dt>{label}</dt>
            <dd className="row">
              {percent === undefined
                ? t('providers.quota.unlimited')
                : formatNumber(percent / 100, { style: 'percent' })}
              {percent !== undefined && (
                <span className="meter" data-tone={percent < LOW_PERCENT ? 'warn' : 'good'}>
                  <i style={{ width: `${Math.min(percent, 100)}%` }} />
                </span>
              )}
            </dd>
          </div>
        )
      })}
      {balance && (
        <div className="stat">
          <dt>{t('providers.quota.balance')}</dt>
          <dd>{balance}</dd>
        </div>
      )}
    </>
  )
}
