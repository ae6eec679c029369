import { availableParallelism } from 'node:os'
import { CompanionError, hasCode, messageOf } from '../../shared/errors.ts'
import type { Core } from '../core/index.ts'
import { WorkerPool } from '../workers/pool.ts'
import { sameSize, sizeWithin } from './geometry.ts'
import type { jobs } from './jobs.ts'
import type { ImageEngine } from './types.ts'

type Jobs = typeof jobs

export interface Engine extends ImageEngine {
  /** Runs any job of the image worker. `name` is the file to blame when the worker crashes or hangs. */
  run<Job extends keyof Jobs>(
    job: Job,
    name: string,
    input: Parameters<Jobs[Job]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Jobs[Job]>>>
}

export function createImageEngine(core: Core): Engine {
  const pool = new WorkerPool<Jobs>(core, {
    name: 'image decoder',
    entry: 'image-worker.js',
    size: Math.min(4, Math.max(2, availableParallelism() >> 1)),
    idleMs: 60_000,
    timeoutMs: 60_000,
    execArgv: ['--expose-gc'],
    // glibc would otherwise keep freed pixels in a heap for each thread.
    env: { MALLOC_ARENA_MAX: '2' },
  })
  const run: Engine['run'] = (job, name, input, signal) =>
    pool.run(job, input, signal).catch((cause: unknown) => {
      if (!hasCode(cause, 'worker_failed')) throw cause
      throw new CompanionError('worker_failed', `${name} could not be read. ${messageOf(cause)}`, { cause })
    })
  const render: Engine['render'] = (file, limits, signal) => run('render', file.name, { file, limits }, signal)
  return {
    run,
    render,
    inspect: (file, signal) => run('inspect', file.name, file, signal),
    prepare: (file, limits, maxTiles, signal) => run('prepare', file.name, { file, limits, maxTiles }, signal),
    async fit(image, limits, signal) {
      const fits = image.data.length <= limits.maxBytes && sameSize(image, sizeWithin(image, limits))
      return fits ? image : render({ name: 'The image', data: image.data }, limits, signal)
    },
  }
}
