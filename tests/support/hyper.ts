// The stand-in sidecar as a program in a scratch home, and what it has seen.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { serviceNode } from '../../src/client/runtime.ts'

/** A program that runs `script` on Node. */
export function writeProgram(folder, name, script) {
  const windows = process.platform === 'win32'
  const file = path.join(folder, windows ? `${name}.cmd` : name)
  const start = `"${serviceNode()}" "${script}"`
  writeFileSync(file, windows ? `@${start} %*\r\n` : `#!/bin/sh\nexec ${start} "$@"\n`, { mode: 0o755 })
  return file
}

export function createHyper(companion) {
  const log = path.join(companion.root, '.grok-hyper', 'received.jsonl')
  const received = (conversation) =>
    (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : [])
      .map((line) => JSON.parse(line))
      .filter(({ startedFor }) => conversation === undefined || startedFor === conversation)
  return {
    program: writeProgram(companion.root, 'hyper stand-in', path.join(import.meta.dirname, 'hyper-sidecar.ts')),
    /** The calls that reached the sidecars that were started for a session, or all. */
    received,
    pidOf: (conversation) => received(conversation).at(-1).pid,
    /** Lets a `work` or `talk` turn go on. */
    release: () => writeFileSync(path.join(companion.work, 'go'), ''),
  }
}
