import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmdirSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { getRequestListener } from '@hono/node-server'
import writeFileAtomic from 'write-file-atomic'
import { discoveryFile, readDiscovery, type Discovery } from '../../client/home.ts'
import { APP_VERSION, PROTOCOL_VERSION } from '../../shared/protocol.ts'
import type { Router } from './router.ts'
import { newToken, sameToken } from './token.ts'

/** macOS allows about 104 bytes in a socket's path, Linux 108. */
const MAX_SOCKET_PATH = 100
const SOCKET_NAME = 'service.sock'
const LAST_REPLIES_MS = 500

/** Serves the API on the home's socket and announces it. The caller must hold the home's lock. Returns the undo. */
export async function listenOnSocket(home: string, router: Router): Promise<() => Promise<void>> {
  removeSocket(readDiscovery(home)?.socket)
  const socket = newSocketPath(home)
  const token = newToken()
  const listener = getRequestListener((request) =>
    sameToken(request.headers.get('authorization'), `Bearer ${token}`)
      ? router.app.fetch(request)
      : router.reply({ error: { code: 'unauthorized', message: 'The call lacks the token from service.json.' } }),
  )
  const server = createServer((request, response) => void listener(request, response))
  await once(server.listen(socket), 'listening')

  const discovery: Discovery = { protocol: PROTOCOL_VERSION, version: APP_VERSION, pid: process.pid, socket, token }
  await writeFileAtomic(discoveryFile(home), JSON.stringify(discovery), { mode: 0o600, fsync: false })

  return async () => {
    const closed = once(server.close(), 'close')
    await router.close()
    const timer = setTimeout(() => server.closeAllConnections(), LAST_REPLIES_MS)
    await closed
    clearTimeout(timer)
    removeSocket(socket)
  }
}

function newSocketPath(home: string): string {
  // Node cannot restrict who opens a pipe, so its name is a secret.
  if (process.platform === 'win32') return `\\\\.\\pipe\\dsh-companion-${randomBytes(16).toString('hex')}`
  const inHome = path.join(home, 'run', SOCKET_NAME)
  if (Buffer.byteLength(inHome) > MAX_SOCKET_PATH) {
    const base = Buffer.byteLength(tmpdir()) > MAX_SOCKET_PATH - 40 ? '/tmp' : tmpdir()
    return path.join(mkdtempSync(path.join(base, 'dsh-companion-')), SOCKET_NAME)
  }
  removeSocket(inHome)
  mkdirSync(path.dirname(inHome), { recursive: true, mode: 0o700 })
  return inHome
}

function removeSocket(socket: string | undefined): void {
  if (typeof socket !== 'string' || path.basename(socket) !== SOCKET_NAME) return
  try {
    rmSync(socket, { force: true })
    rmdirSync(path.dirname(socket))
  } catch {
    // Already gone, or the folder holds something that is not ours.
  }
}
