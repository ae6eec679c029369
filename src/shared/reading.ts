import type { Attempt } from './api/attempt.ts'
import type { Reading } from './api/vision.ts'
import { CompanionError, messageOf } from './errors.ts'

export type TaskType = 'image_reasoning' | 'image_reasoning_multi' | 'chat'

export interface EnvelopeAttempt {
  provider: string
  model: string
  status: 'ok' | 'failed'
  latency_ms: number
  error?: string
}

/** The result shape of dsh-sensenova-vision-aid, which people's prompts and skills rely on. */
export type Envelope =
  | {
      ok: true
      task_type: TaskType
      tool_used: string
      confidence?: 'high' | 'low'
      image_count?: number
      result: string
      metadata: {
        provider: string
        model: string
        base_url?: string
        image_mode?: string
        total_ms: number
        cached: boolean
        complete: boolean
        notes: string[]
        attempts: EnvelopeAttempt[]
      }
    }
  | { ok: false; task_type: TaskType; error: string; metadata: { attempts: EnvelopeAttempt[] } }

/** The text of a reading, followed by what its reader must know about it. */
export function withNotes({ text, notes }: Pick<Reading, 'text' | 'notes'>): string {
  return notes.length > 0 ? `${text}\n\n(${notes.join(' ')})`.replace(/^\n+/, '') : text
}

export function toEnvelope(task: TaskType, reading: Reading, imageCount?: number): Envelope {
  const { by } = reading
  const sawImage = task !== 'chat'
  return {
    ok: true,
    task_type: task,
    tool_used: `${by.kind}:${by.model}`,
    confidence: sawImage ? (reading.source === 'provider' && reading.complete ? 'high' : 'low') : undefined,
    image_count: task === 'image_reasoning_multi' ? imageCount : undefined,
    result: reading.text,
    metadata: {
      provider: by.provider,
      model: by.model,
      base_url: by.baseUrl,
      image_mode: sawImage ? by.imageMode : undefined,
      total_ms: reading.totalMs,
      cached: reading.cached,
      complete: reading.complete,
      notes: reading.notes,
      attempts: reading.attempts.map(toEnvelopeAttempt),
    },
  }
}

export function toFailureEnvelope(task: TaskType, error: unknown): Envelope {
  const attempts = (error instanceof CompanionError && (error.details?.attempts as Attempt[] | undefined)) || []
  return {
    ok: false,
    task_type: task,
    error: messageOf(error),
    metadata: { attempts: attempts.map(toEnvelopeAttempt) },
  }
}

function toEnvelopeAttempt({ provider, model, status, latencyMs, error }: Attempt): EnvelopeAttempt {
  return { provider, model, status: status === 'ok' ? 'ok' : 'failed', latency_ms: latencyMs, error }
}
