import type { Answerer, Attempt } from '../../shared/api/attempt.ts'
import { CompanionError } from '../../shared/errors.ts'
import type { NewEntry } from '../history/history.ts'
import { everyProviderFailed } from '../vision/ledger.ts'
import { runChain, type Job } from './chain/index.ts'
import type { ProviderParts } from './parts.ts'

export type Recorded<Result> = Result & { by: Answerer; attempts: Attempt[]; totalMs: number }

/** Runs the chain for a call that has no OCR behind it, and writes its history entry. */
export function runRecorded<Result extends { text: string }>(
  parts: ProviderParts,
  entry: Pick<NewEntry, 'caller' | 'kind' | 'images' | 'prompt'>,
  job: Omit<Job<Result>, 'deadline'>,
): Promise<Recorded<Result>> {
  const { core, history } = parts
  return core.events.whileWorking(async () => {
    const startedAt = Date.now()
    const deadline = startedAt + core.settings.current.vision.deadlineSeconds * 1000
    const { answer, attempts } = await runChain(parts, { ...job, deadline })
    const totalMs = Date.now() - startedAt
    const error = job.signal.aborted ? new CompanionError('cancelled', 'Cancelled.') : everyProviderFailed(attempts)
    if (attempts.length > 0)
      history.record({ ...entry, text: answer?.text ?? error.message, by: answer?.by, attempts, totalMs })
    if (!answer) throw error
    return { ...answer, attempts, totalMs }
  })
}
