import { serveJobs } from '../workers/serve-jobs.ts'
import { jobs } from './jobs.ts'

// libsecret's messages are matched by their English words.
process.env.LANGUAGE = 'en'
serveJobs(jobs)
