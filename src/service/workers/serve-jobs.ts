import { toErrorBody } from '../../shared/errors.ts'
import type { JobReply, JobRequest, Jobs } from './protocol.ts'

/** The worker's side: answers one job at a time, and ends with its parent. */
export function serveJobs(jobs: Jobs, afterReply: () => void = () => {}): void {
  async function answer({ job, input }: JobRequest): Promise<JobReply> {
    try {
      return { result: await jobs[job]!(input as never) }
    } catch (error) {
      return { error: toErrorBody(error) }
    }
  }
  process.on(
    'message',
    (request: JobRequest) =>
      void answer(request).then((reply) => process.send?.(reply, () => setImmediate(afterReply))),
  )
  // A plain exit would wait for native work that may never end.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
  // Ctrl+C reaches the whole process group; the service ends its workers in order.
  process.on('SIGINT', () => {})
}
