import { commandCpuMs, treeCpuMs } from './processes.ts'

export interface Timing {
  /** The median. */
  wallMs: number
  /** The mean, since the kernel counts in steps of 10 ms. */
  cpuMs: number
}

export interface MeasureOptions {
  runs?: number
  /** Long-lived processes whose trees count. Commands that a run starts and waits for always count. */
  pids?: number[]
  /** Whether this process is the client, so that its own time counts. */
  self?: boolean
  /** Untimed work before each run. */
  before?: () => unknown
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN
}

/** Times `work` after one run to warm up. */
export async function measure(
  work: () => Promise<unknown>,
  { runs = 9, pids = [], self = false, before }: MeasureOptions = {},
): Promise<Timing> {
  const cpuNow = (): number => {
    const { user, system } = process.cpuUsage()
    return pids.reduce((total, pid) => total + treeCpuMs(pid), commandCpuMs() + (self ? (user + system) / 1000 : 0))
  }
  await before?.()
  await work()
  const walls: number[] = []
  const cpuAtStart = cpuNow()
  for (let run = 0; run < runs; run++) {
    await before?.()
    const start = performance.now()
    await work()
    walls.push(performance.now() - start)
  }
  return { wallMs: median(walls), cpuMs: (cpuNow() - cpuAtStart) / runs }
}

export function round(value: number): string {
  return value.toFixed(Math.abs(value) < 10 ? 1 : 0)
}

/** Wall time, then CPU time in brackets. */
export function both({ wallMs, cpuMs }: Timing): string {
  return `${round(wallMs)} (${round(cpuMs)})`
}

export function printTable(title: string, header: string[], rows: string[][]): void {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`)
  console.log(`\n### ${title}\n\n${lines.join('\n')}`)
}
