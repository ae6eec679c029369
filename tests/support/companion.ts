// The built product in a scratch home, driven as a user drives it.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { execa } from 'execa'
import { Client } from '../../src/client/client.ts'
import { builtFile } from '../../src/client/runtime.ts'

export function scratchFolder() {
  return realpathSync(mkdtempSync(path.join(tmpdir(), 'dshc-')))
}

/** Nothing is inherited but PATH and Node's cache, so no test sees the real home, keychain, proxy or keys. */
export function createCompanion(extraEnv = {}) {
  const root = scratchFolder()
  const home = path.join(root, 'companion')
  const dshHome = path.join(root, '.dsh')
  const work = path.join(root, 'work')
  mkdirSync(work)
  const env = {
    PATH: process.env.PATH,
    SystemRoot: process.env.SystemRoot,
    NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
    HOME: root,
    USERPROFILE: root,
    LANG: 'C.UTF-8',
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${root}/no-bus`,
    DSH_COMPANION_HOME: home,
    DSH_HOME: dshHome,
    ...extraEnv,
  }
  const client = new Client('api', home)

  /** Runs the CLI; resolves to execa's result whatever the exit code. */
  const cli = (args, options = {}) =>
    execa(process.execPath, [builtFile('cli', 'index.js'), ...args], {
      cwd: work,
      extendEnv: false,
      reject: false,
      ...options,
      env: { ...env, ...options.env },
    })

  /** Runs the CLI, and throws unless it succeeds. */
  const ok = (args, options = {}) => cli(args, { ...options, reject: true })

  return {
    root,
    home,
    dshHome,
    work,
    env,
    client,
    cli,
    ok,
    json: async (args, options = {}) => JSON.parse((await ok([...args, '--json'], options)).stdout),
    start: () => ok(['config', 'get', 'localOnly']),
    stop: () => ok(['stop']),
    async close() {
      await cli(['stop'])
      rmSync(root, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0)
    return true
  } catch {
    return false
  }
}

/** The files under `folder` that hold these bytes. */
export function filesHolding(folder, bytes) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name))
    .filter((file) => readFileSync(file).includes(bytes))
}
