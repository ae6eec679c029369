import sharp from 'sharp'
import { serveJobs } from '../workers/serve-jobs.ts'
import { jobs } from './jobs.ts'

const COLLECT_PAST_BYTES = 40_000_000

// No file is seen twice, and one thread does the same work in less CPU time than several.
sharp.cache(false)
sharp.concurrency(1)
// Pixels lie outside the JavaScript heap, so those of earlier jobs would pile up before a collection came.
serveJobs(jobs, () => {
  if (process.memoryUsage().external > COLLECT_PAST_BYTES) globalThis.gc?.()
})
