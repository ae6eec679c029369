import path from 'node:path'
import type { Writable } from 'node:stream'
import { pino, type Logger } from 'pino'
import { createStream } from 'rotating-file-stream'
import type { Redactor } from './redactor.ts'

export type Log = Logger

export function openLog(home: string, redactor: Redactor): { log: Log; close: () => Promise<void> } {
  const file: Writable = createStream('service.log', {
    path: path.join(home, 'logs'),
    size: '2M',
    rotate: 3,
    mode: 0o600,
  })
  // A full disk must not take the service down for want of a log line.
  file.on('error', () => {})
  const log = pino(
    {
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      hooks: { streamWrite: (line) => redactor.clean(line) },
    },
    file,
  )
  return { log, close: () => new Promise((resolve) => file.end(() => resolve())) }
}
