import { existsSync, renameSync } from 'node:fs'
import type { Events } from './events.ts'

/** Moves a damaged file out of the way, with its side files, and tells the user where it went. */
export function setAside(file: string, reason: string, events: Events, sideSuffixes: string[] = []): void {
  const kept = `${file}.damaged-${new Date().toISOString().replaceAll(/[:.]/g, '-')}`
  for (const suffix of [...sideSuffixes, '']) {
    if (existsSync(file + suffix)) renameSync(file + suffix, kept + suffix)
  }
  events.raiseNotice({
    id: `data_set_aside:${file}`,
    code: 'data_set_aside',
    subject: kept,
    message: `${file} could not be read (${reason}). It is kept as ${kept}, and a new one was started.`,
  })
}
