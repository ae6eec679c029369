// A throw-away gnome-keyring on a session bus of its own:  createCompanion(keyring.env)
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, rmSync } from 'node:fs'
import path from 'node:path'
import { execa, execaSync } from 'execa'
import { vi } from 'vitest'
import { scratchFolder } from './companion.ts'

const programs = ['dbus-daemon', 'dbus-send', 'gnome-keyring-daemon', 'secret-tool']

export const hasKeyring =
  process.platform === 'linux' && programs.every((name) => !execaSync('which', [name], { reject: false }).failed)

export async function startKeyring() {
  const root = scratchFolder()
  mkdirSync(path.join(root, 'run'), { mode: 0o700 })
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${root}/bus` }
  const ownEnv = { ...env, PATH: process.env.PATH, HOME: root, XDG_RUNTIME_DIR: `${root}/run` }
  const run = (program, args, input?) => execa(program, args, { env: ownEnv, extendEnv: false, input })
  const send = (destination, ...args) =>
    run('dbus-send', ['--session', '--print-reply', `--dest=${destination}`, ...args])

  const bus = spawn(
    'dbus-daemon',
    ['--session', '--nofork', '--print-address', `--address=${env.DBUS_SESSION_BUS_ADDRESS}`],
    {
      env: ownEnv,
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  )
  await once(bus.stdout, 'data')

  const serving = async () => {
    const asked = ['/', 'org.freedesktop.DBus.NameHasOwner', 'string:org.freedesktop.secrets']
    return (await send('org.freedesktop.DBus', ...asked)).stdout.includes('true')
  }
  async function startDaemon() {
    const child = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], {
      env: ownEnv,
      stdio: ['pipe', 'ignore', 'ignore'],
    })
    child.stdin.end('test')
    await vi.waitUntil(serving, { timeout: 30_000 })
    return child
  }
  async function end(child) {
    child.kill('SIGKILL')
    await once(child, 'exit')
  }
  let daemon = await startDaemon()

  return {
    env,
    /** Every entry, read by another program than ours. */
    async entries() {
      const { stdout, stderr } = await run('secret-tool', [
        'search',
        '--all',
        'xdg:schema',
        'org.freedesktop.Secret.Generic',
      ])
      const values = (name) =>
        [...`${stdout}\n${stderr}`.matchAll(new RegExp(`^${name} = (.*)$`, 'gm'))].map(([, value]) => value)
      const [services, accounts] = [values('attribute.service'), values('attribute.account')]
      return values('secret').map((secret, index) => ({ service: services[index], account: accounts[index], secret }))
    },
    /** Changes an entry, as a person does in their keychain program. */
    store: ({ service, account, secret }) =>
      run(
        'secret-tool',
        [
          'store',
          '--label=edited',
          'xdg:schema',
          'org.freedesktop.Secret.Generic',
          'service',
          service,
          'account',
          account,
        ],
        secret,
      ),
    lock: () =>
      send(
        'org.freedesktop.secrets',
        '/org/freedesktop/secrets',
        'org.freedesktop.Secret.Service.Lock',
        'array:objpath:/org/freedesktop/secrets/collection/login',
      ),
    async unlock() {
      await end(daemon)
      await vi.waitUntil(async () => !(await serving()), { timeout: 30_000 })
      daemon = await startDaemon()
    },
    /** Makes every call wait, as an unanswered prompt does. */
    freeze: () => daemon.kill('SIGSTOP'),
    thaw: () => daemon.kill('SIGCONT'),
    async close() {
      await end(daemon)
      await end(bus)
      rmSync(root, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
