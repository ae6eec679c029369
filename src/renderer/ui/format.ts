import i18next, { t } from 'i18next'

const DAY_MS = 86_400_000

export function formatNumber(value: number, options?: Intl.NumberFormatOptions): string {
  return value.toLocaleString(i18next.language, options)
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? t('milliseconds', { value: Math.round(ms) }) : t('seconds', { value: (ms / 1000).toFixed(1) })
}

export function formatBytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`
}

const dateFormats = new Map<string, Intl.DateTimeFormat>()

/** Formats are kept, since making one costs more than drawing a row of a list. */
function formatDate(at: number, options: Intl.DateTimeFormatOptions): string {
  const key = i18next.language + JSON.stringify(options)
  if (!dateFormats.has(key)) dateFormats.set(key, new Intl.DateTimeFormat(i18next.language, options))
  return dateFormats.get(key)!.format(at)
}

export function formatTime(at: number): string {
  return formatDate(at, { timeStyle: 'short' })
}

function daysFromToday(at: number): number {
  return Math.round((new Date(at).setHours(0, 0, 0, 0) - new Date().setHours(0, 0, 0, 0)) / DAY_MS)
}

export function formatDay(at: number): string {
  const days = daysFromToday(at)
  if (days === 0) return t('today')
  if (days === -1) return t('yesterday')
  const year = new Date(at).getFullYear() === new Date().getFullYear() ? undefined : 'numeric'
  return formatDate(at, { year, month: 'short', day: 'numeric' })
}

export function formatMoment(at: number): string {
  return daysFromToday(at) === 0 ? formatTime(at) : `${formatDay(at)} ${formatTime(at)}`
}

export function formatList(items: string[]): string {
  return new Intl.ListFormat(i18next.language, { style: 'narrow' }).format(items)
}

/** The last part of a path, on any system. */
export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path
}

/** A path with a user's home folder written as `~`. */
export function shortPath(path: string): string {
  return path.replace(/^(\/home\/[^/]+|\/Users\/[^/]+|[A-Z]:\\Users\\[^\\]+)(?=[\\/])/, '~')
}

export const isMac = navigator.userAgent.includes('Macintosh')
