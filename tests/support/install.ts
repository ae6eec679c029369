// The machine's own Node and npm, as a user who has never seen the checkout has them.
import { once } from 'node:events'
import { lstatSync, readdirSync } from 'node:fs'
import { createServer } from 'node:http'
import path from 'node:path'
import { execa } from 'execa'

export const userPath = process.env.PATH.split(path.delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(path.delimiter)

/** Without what `npm run` added, but with the user's own registry and certificates. */
const userEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|NODE$|NODE_ENV$|INIT_CWD$)/.test(name)),
  ),
  PATH: userPath,
}

export const npm = (args, { cwd, env = {} }) =>
  execa('npm', args, { cwd, extendEnv: false, env: { ...userEnv, ...env } })

/** Runs npm with a proxy that refuses everything, for all hosts but the registry. Resolves to what it was asked for. */
export async function npmWithRegistryOnly(args, { cwd }) {
  const registry = new URL((await npm(['config', 'get', 'registry'], { cwd })).stdout)
  const refused = []
  const refuse = (request) => {
    refused.push(request.url)
    request.socket.destroy()
  }
  const proxy = createServer(refuse).on('connect', refuse)
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${proxy.address().port}`
  const env = { http_proxy: url, https_proxy: url, no_proxy: registry.hostname, NODE_USE_ENV_PROXY: '1' }
  await npm([...args, '--no-audit', '--no-fund'], { cwd, env }).finally(() => proxy.close())
  return refused
}

/** Hard links count once. */
export function megabytesOf(folder) {
  const files = readdirSync(folder, { recursive: true }).map((name) => lstatSync(path.join(folder, name)))
  const sizes = new Map(files.filter((file) => file.isFile()).map(({ ino, size }) => [ino, size]))
  return Math.round([...sizes.values()].reduce((sum, size) => sum + size, 0) / 1e6)
}
