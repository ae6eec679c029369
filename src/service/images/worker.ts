import sharp from 'sharp'
import { serveJobs } from '../workers/serve-jobs.ts'
import { jobs } from './jobs.ts'

// No file is seen twice, and one thread does the same work in less CPU time than several.
sharp.cache(false)
sharp.concurrency(1)
serveJobs(jobs)
