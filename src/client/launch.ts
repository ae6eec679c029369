import { spawn, type ChildProcess } from 'node:child_process'
import { homedir } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ServiceStatus } from '../shared/api/service.ts'
import { CompanionError, fromErrorBody, hasCode, type ErrorBody } from '../shared/errors.ts'
import { APP_VERSION, PROTOCOL_VERSION } from '../shared/protocol.ts'
import type { Client } from './client.ts'
import { readDiscovery } from './home.ts'
import { builtFile, serviceNode } from './runtime.ts'

/** What a starting service tells the process that spawned it. */
export type StartReport = { ready: true } | { error: ErrorBody }

const START_TIMEOUT_MS = 30_000
const STATUS_TIMEOUT_MS = 10_000

/** Asks the service who it is; undefined when none runs. */
export async function findService(client: Client): Promise<ServiceStatus | undefined> {
  const signal = AbortSignal.timeout(STATUS_TIMEOUT_MS)
  try {
    return await client.call('service.status', {}, { signal })
  } catch (error) {
    if (hasCode(error, 'service_down')) return undefined
    throw signal.aborted ? new CompanionError('timeout', 'The dsh-companion service runs but does not answer.') : error
  }
}

/** Resolves once the service listens. An attached one shares our terminal and stops when we do. */
export function spawnService(home: string, { attached }: { attached: boolean }): Promise<ChildProcess> {
  const child = spawn(serviceNode(), [builtFile('service', 'index.js'), ...(attached ? ['--attached'] : [])], {
    cwd: homedir(),
    env: { ...process.env, DSH_COMPANION_HOME: home },
    detached: !attached,
    windowsHide: true,
    stdio: ['ignore', 'ignore', attached ? 'inherit' : 'ignore', 'ipc'],
  })
  return new Promise((resolve, reject) => {
    const fail = (why: string): void =>
      reject(new CompanionError('service_down', `The service did not start (${why}). Its log is in ${home}.`))
    child.once('error', (error) => fail(error.message))
    child.once('close', (code, signal) => fail(`it ended with ${code ?? signal}`))
    child.once('message', (report: StartReport) => {
      if (!attached) {
        if (child.connected) child.disconnect()
        child.unref()
      }
      if ('error' in report) reject(fromErrorBody(report.error))
      else resolve(child)
    })
  })
}

/** Adopts the running service or starts one in the background. */
export async function ensureService(client: Client): Promise<ServiceStatus> {
  const deadline = Date.now() + START_TIMEOUT_MS
  while (Date.now() < deadline) {
    const status = await findService(client)
    if (status) return assertCompatible(status)
    try {
      await spawnService(client.home, { attached: false })
    } catch (error) {
      // Another service holds the home and is still starting, or still stopping.
      if (!hasCode(error, 'conflict')) throw error
      await sleep(100)
    }
  }
  throw new CompanionError('timeout', `Another process holds ${client.home} but does not answer as the service.`)
}

/** For long-lived clients: makes a call, starting the service first if it turns out not to run. */
export async function withService<Result>(client: Client, call: () => Promise<Result>): Promise<Result> {
  try {
    return await call()
  } catch (error) {
    if (!hasCode(error, 'service_down')) throw error
    await ensureService(client)
    return call()
  }
}

/** Resolves when the service has let go of its files; false if none ran. */
export async function stopService(client: Client): Promise<boolean> {
  const status = await findService(client)
  if (!status) return false
  await client.call('service.stop', {})
  const deadline = Date.now() + START_TIMEOUT_MS
  while (readDiscovery(client.home)?.pid === status.pid) {
    if (Date.now() > deadline) throw new CompanionError('timeout', `The service (process ${status.pid}) did not stop.`)
    await sleep(20)
  }
  return true
}

function assertCompatible(status: ServiceStatus): ServiceStatus {
  if (status.protocol === PROTOCOL_VERSION) return status
  throw new CompanionError(
    'protocol_mismatch',
    `The running service is version ${status.version} and this is ${APP_VERSION}. Run "dsh-companion stop", then try again.`,
  )
}
