import { hash } from 'node:crypto'
import type { Answerer, Attempt } from '../../shared/api/attempt.ts'
import { CompanionError, messageOf } from '../../shared/errors.ts'
import type { NewEntry } from '../history/history.ts'
import type { Ledger, VisionParts } from './types.ts'

export function cacheKey(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts), 'base64url')
}

/** Runs one request and writes its history entry. A failure or cancel is recorded too, if anything was tried. */
export function recorded<Result extends { text: string; by: Answerer }>(
  { core, history }: VisionParts,
  request: Pick<NewEntry, 'caller' | 'kind' | 'images' | 'prompt'>,
  work: (ledger: Ledger) => Promise<Result>,
): Promise<Result & { attempts: Attempt[]; totalMs: number }> {
  return core.events.whileWorking(async () => {
    const startedAt = Date.now()
    const ledger: Ledger = { attempts: [], toCache: {} }
    const close = (text: string, by?: Answerer): number => {
      const totalMs = Date.now() - startedAt
      history.record({ ...request, text, by, attempts: ledger.attempts, totalMs }, ledger.toCache)
      return totalMs
    }
    try {
      const result = await work(ledger)
      return { ...result, attempts: ledger.attempts, totalMs: close(result.text, result.by) }
    } catch (error) {
      if (ledger.attempts.length > 0) close(messageOf(error))
      throw error
    }
  })
}

export function listFailures(attempts: Attempt[]): string {
  const failures = attempts.filter(({ status, error }) => status !== 'ok' && error)
  const lines = new Set(failures.map(({ provider, model, error }) => `${provider} (${model}): ${error}`))
  return [...lines].join('; ') || 'none answered in time'
}

export function everyProviderFailed(attempts: Attempt[]): CompanionError {
  return new CompanionError('provider_failed', `No provider answered. ${listFailures(attempts)}`, {
    details: { attempts },
  })
}
