import type { ErrorBody } from '../../shared/errors.ts'

/** The functions that a worker process offers. Arguments and results cross by structured clone. */
export type Jobs = Record<string, (input: never) => Promise<unknown>>

export interface JobRequest {
  job: string
  input: unknown
}

export type JobReply = { result: unknown } | { error: ErrorBody }
