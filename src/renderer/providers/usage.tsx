import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { UsageDay } from '../../shared/api/history.ts'
import { formatDay, formatDuration, formatNumber } from '../ui/format.ts'

export const USAGE_DAYS = 14

const sum = (usage: UsageDay[], of: (day: UsageDay) => number): number =>
  usage.reduce((total, day) => total + of(day), 0)

export function UsageStats({ usage, latencyMs }: { usage: UsageDay[]; latencyMs?: number }): ReactNode {
  const { t } = useTranslation()
  const answered = sum(usage, ({ calls, failures }) => calls - failures)
  const mean = sum(usage, ({ calls, failures, meanLatencyMs }) => (calls - failures) * meanLatencyMs) / answered
  const latency = answered > 0 ? mean : latencyMs
  const tokens = sum(usage, (day) => day.tokens)
  return (
    <>
      <div>
        <dt>{t('providers.usage.latency')}</dt>
        <dd>{latency === undefined ? '–' : formatDuration(latency)}</dd>
      </div>
      <div>
        <dt>{t('providers.usage.calls', { days: USAGE_DAYS })}</dt>
        <dd>{formatNumber(sum(usage, ({ calls }) => calls))}</dd>
      </div>
      {tokens > 0 && (
        <div>
          <dt>{t('providers.usage.tokens')}</dt>
          <dd>{formatNumber(tokens, { notation: 'compact' })}</dd>
        </div>
      )}
    </>
  )
}

/** Calls a day as bars, with their failures in red and their latency as a line. */
export function UsageChart({ usage }: { usage: UsageDay[] }): ReactNode {
  const { t } = useTranslation()
  const [step, height] = [9, 32]
  const days = Array.from({ length: USAGE_DAYS }, (_, index) => {
    const date = new Date()
    date.setDate(date.getDate() - (USAGE_DAYS - 1 - index))
    // Swedish dates are YYYY-MM-DD.
    const found = usage.find(({ day }) => day === date.toLocaleDateString('sv'))
    return { at: date.getTime(), x: index * step, calls: 0, failures: 0, meanLatencyMs: 0, ...found }
  })
  const scale = (height - 2) / Math.max(1, ...days.map(({ calls }) => calls))
  const slowest = Math.max(...days.map(({ meanLatencyMs }) => meanLatencyMs))
  const line = days
    .filter(({ meanLatencyMs }) => meanLatencyMs > 0)
    .map(({ x, meanLatencyMs }) => `${x + 3},${height - (meanLatencyMs / slowest) * (height - 2)}`)
  return (
    <svg className="usage-chart" width={USAGE_DAYS * step - 3} height={height} aria-hidden>
      {days.map(({ at, x, calls, failures, meanLatencyMs }) => (
        <g key={x}>
          <title>
            {t('providers.usage.day', { day: formatDay(at), calls, failures, time: formatDuration(meanLatencyMs) })}
          </title>
          <rect
            className={calls > 0 ? 'calls' : 'idle'}
            x={x}
            y={height - 2 - calls * scale}
            width={6}
            height={2 + calls * scale}
            rx={1.5}
          />
          <rect
            className="failures"
            x={x}
            y={height - 2 - calls * scale}
            width={6}
            height={failures * scale}
            rx={1.5}
          />
        </g>
      ))}
      <polyline points={line.join(' ')} />
    </svg>
  )
}
