import { t } from 'i18next'
import type { Attempt } from '../../shared/api/attempt.ts'

/** Why an entry has no answer, if its attempts tell. */
export function endOf(attempts: Attempt[]): string | undefined {
  const last = attempts.at(-1)
  if (last?.failure) return t(`failure.${last.failure}`)
  return last?.status === 'cancelled' ? t('read.state.cancelled') : undefined
}
