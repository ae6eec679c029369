// What every suite needs: a scratch installation with a provider, and the peers beside it.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { Client as McpClient } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { execa } from 'execa'
import { readDiscovery } from '../src/client/home.ts'
import { appRoot, builtFile } from '../src/client/runtime.ts'
import { createCompanion } from '../tests/support/companion.ts'
import { makeInputs, type Random } from './inputs.ts'

export interface World {
  app: ReturnType<typeof createCompanion>
  random: Random
  inputs: Awaited<ReturnType<typeof makeInputs>>
  providerUrl: string
  servicePid: () => number
  restart: () => Promise<void>
  /** What the provider has received since the last question. */
  takeKilobytes: () => Promise<number>
  mmx: (args: string[]) => Promise<unknown>
  mcp: { pid: number; call: (name: string, given: Record<string, unknown>) => Promise<void> }
  close: () => Promise<void>
}

const KEY = 'sk-cp-benchmark'

export async function createWorld(random: Random): Promise<World> {
  const sink = fork(path.join(import.meta.dirname, 'sink.ts'))
  const [port] = (await once(sink, 'message')) as [number]
  const providerUrl = `http://127.0.0.1:${port}`
  const app = createCompanion({ BENCH_KEY: KEY })
  await app.ok([
    'provider',
    'add',
    'minimax',
    '--kind',
    'minimax',
    '--base-url',
    providerUrl,
    '--key-env',
    'BENCH_KEY',
    '--no-check',
  ])

  // With a region and CI set, mmx calls nothing but the base URL.
  mkdirSync(path.join(app.root, '.mmx'))
  writeFileSync(
    path.join(app.root, '.mmx', 'config.json'),
    JSON.stringify({ api_key: KEY, region: 'global', base_url: providerUrl }),
  )
  const mmxProgram = path.join(appRoot, 'node_modules', 'mmx-cli', 'dist', 'mmx.mjs')
  const mmxOptions = { extendEnv: false, env: { ...app.env, CI: '1', MINIMAX_REGION: 'global' } }

  const mcp = new McpClient({ name: 'benchmark', version: '1' })
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [builtFile('cli', 'index.js'), 'mcp'],
    cwd: app.work,
    env: app.env,
  })
  await mcp.connect(transport)

  return {
    app,
    random,
    inputs: await makeInputs(random, app.work),
    providerUrl,
    servicePid: () => readDiscovery(app.home)!.pid,
    async restart() {
      await app.stop()
      await app.start()
    },
    takeKilobytes: async () => Number(await (await fetch(`${providerUrl}/received`)).text()) / 1000,
    mmx: (args) => execa(process.execPath, [mmxProgram, ...args], mmxOptions),
    mcp: {
      pid: transport.pid!,
      async call(name, given) {
        const result = await mcp.callTool({ name, arguments: given })
        if (result.isError) throw new Error(JSON.stringify(result.content))
      },
    },
    async close() {
      await mcp.close()
      await app.close()
      sink.disconnect()
    },
  }
}
