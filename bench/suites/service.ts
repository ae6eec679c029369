import { setTimeout as sleep } from 'node:timers/promises'
import { unseen } from '../inputs.ts'
import { measure, printTable, round } from '../measure.ts'
import { descendants, memoryMb, treeCpuMs } from '../processes.ts'
import type { World } from '../world.ts'

const REST_MS = 20_000

export async function serviceSuite({ app, inputs, restart, servicePid }: World): Promise<void> {
  const before = (): Promise<unknown> => app.stop()
  const rows = [
    ['Start to first answer, whole command', `${round((await measure(() => app.start(), { before })).wallMs)} ms`],
    [
      'Start to first reading of 1080p, whole command',
      `${round((await measure(() => app.ok(['describe', '-'], { input: unseen(inputs.hd) }), { before })).wallMs)} ms`,
    ],
  ]
  await restart()
  rows.push(['At rest after start', await atRest(servicePid())])
  for (const input of Object.values(inputs)) await app.ok(['describe', '-'], { input: unseen(input) })
  while (descendants(servicePid()).length > 0) await sleep(1000)
  rows.push(['At rest after five readings, once the workers have left', await atRest(servicePid())])
  printTable('The service', ['Measure', 'Result'], rows)
}

export async function atRest(pid: number): Promise<string> {
  // V8 tidies its heap in the first seconds after work.
  await sleep(REST_MS)
  const cpuBefore = treeCpuMs(pid)
  await sleep(REST_MS)
  return `${round(memoryMb(pid))} MB, ${(((treeCpuMs(pid) - cpuBefore) / REST_MS) * 100).toFixed(2)}% CPU`
}
