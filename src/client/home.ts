import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'

/** How to reach the running service. Readable by the user alone. */
export interface Discovery {
  protocol: number
  version: string
  pid: number
  socket: string
  token: string
}

/** One place on every system, so that a shell, a desktop session and dsh all agree on it. */
export function defaultHome(): string {
  return path.join(homedir(), '.dsh-companion')
}

export function companionHome(): string {
  return path.resolve(process.env.DSH_COMPANION_HOME || defaultHome())
}

export function discoveryFile(home: string): string {
  return path.join(home, 'service.json')
}

/** A clean stop removes the file, so one that is left with nobody answering means a crash. */
export function readDiscovery(home: string): Discovery | undefined {
  try {
    return JSON.parse(readFileSync(discoveryFile(home), 'utf8')) as Discovery
  } catch {
    return undefined // Absent or damaged: no service can be reached either way.
  }
}
