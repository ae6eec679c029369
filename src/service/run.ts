import { rmSync } from 'node:fs'
import { discoveryFile } from '../client/home.ts'
import { APP_VERSION } from '../shared/protocol.ts'
import { composeService } from './compose.ts'
import { lockHome } from './core/home-lock.ts'
import { createCore } from './core/index.ts'
import { createRouter } from './http/routes/index.ts'
import { listenOnSocket } from './http/socket-server.ts'

/** Runs the service of a home until `stopping` aborts, then lets go of everything. */
export async function runService(home: string, stopping: AbortController, onReady: () => void): Promise<void> {
  const stopped = new Promise((resolve) => stopping.signal.addEventListener('abort', resolve))
  const unlock = lockHome(home)
  const core = createCore(home)
  process.on('unhandledRejection', (error) => core.log.error({ err: error }, 'unhandled rejection'))
  process.once('uncaughtException', (error) => {
    core.log.fatal({ err: error }, 'crashed')
    // The discovery file stays, which tells the tray app that this was no clean stop.
    void core.close().finally(() => process.exit(1))
  })
  try {
    const service = composeService(core, () => void setImmediate(() => stopping.abort()))
    const closeSocket = await listenOnSocket(home, createRouter(service))
    core.log.info({ version: APP_VERSION, pid: process.pid }, 'started')
    onReady()
    await stopped
    core.events.publish({ type: 'stopping' })
    await closeSocket()
    core.log.info('stopped')
  } finally {
    await core.close()
    rmSync(discoveryFile(home), { force: true })
    unlock()
  }
}
