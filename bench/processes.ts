// CPU time and memory of whole process trees, from Linux's /proc.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'

const TICK_MS = 10

const read = (file: string): string => readFileSync(`/proc/${file}`, 'utf8')
const ticksOf = (pid: number): number[] => read(`${pid}/stat`).split(') ')[1]!.split(' ').slice(11, 15).map(Number)
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)

export function descendants(pid: number): number[] {
  const children = readdirSync(`/proc/${pid}/task`).flatMap((task) => read(`${pid}/task/${task}/children`).split(' '))
  return children
    .filter(Boolean)
    .map(Number)
    .flatMap((child) => [child, ...descendants(child)])
}

/** Of a process and all that it started, ended or not. */
export function treeCpuMs(pid: number): number {
  return sum([pid, ...descendants(pid)].flatMap(ticksOf)) * TICK_MS
}

/** Of the commands that this process has run to their end. */
export function commandCpuMs(): number {
  return sum(ticksOf(process.pid).slice(2)) * TICK_MS
}

export function memoryMb(pid: number, field: 'VmRSS' | 'VmHWM' = 'VmRSS'): number {
  return (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(read(`${pid}/status`))?.[1]) * 1024) / 1e6
}

export function resetPeakMemory(pid: number): void {
  writeFileSync(`/proc/${pid}/clear_refs`, '5')
}

/** The peaks of all that the process started, added to what it holds now. */
export function treePeakMb(pid: number): number {
  return memoryMb(pid) + sum(descendants(pid).map((child) => memoryMb(child, 'VmHWM')))
}
