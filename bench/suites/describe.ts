import { writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { unseen, type Input } from '../inputs.ts'
import { both, measure, printTable, round } from '../measure.ts'
import type { World } from '../world.ts'

export async function describeSuite(world: World): Promise<void> {
  const { app, inputs, mcp } = world
  const pids = [world.servicePid()]
  const throughSocket = async (bytes: Buffer): Promise<void> => {
    const { id } = await app.client.putImage(bytes, 'picture')
    const { source } = await app.client.call('vision.describe', { images: [id] })
    if (source !== 'provider') throw new Error('The provider did not answer.')
  }
  const kilobytes = async (work: () => Promise<unknown>): Promise<string> => {
    await world.takeKilobytes()
    await work()
    return round(await world.takeKilobytes())
  }

  const uncached: string[][] = []
  const cached: string[][] = []
  for (const input of Object.values(inputs)) {
    const before = (): void => writeFileSync(input.file, unseen(input))
    const peer = (): Promise<unknown> => world.mmx(['vision', 'describe', `--image=${input.file}`])
    const cli = (): Promise<unknown> => app.ok(['describe', input.file])
    const tool = (): Promise<void> => mcp.call('describe_image', { image: input.file })
    const socket = await measure(() => throughSocket(unseen(input)), { pids, self: true, runs: 15 })
    const mmx = await measure(peer)
    uncached.push([
      input.label,
      both(socket),
      both(await measure(cli, { pids, before })),
      both(await measure(tool, { pids: [...pids, mcp.pid], before })),
      both(mmx),
      both(await measure(() => barePost(world.providerUrl, input), { self: true })),
      (socket.cpuMs / mmx.cpuMs).toFixed(2),
      `${await kilobytes(() => throughSocket(unseen(input)))} / ${await kilobytes(peer)}`,
    ])
    cached.push([
      input.label,
      both(await measure(() => throughSocket(input.bytes), { pids, self: true, runs: 51 })),
      both(await measure(cli, { pids })),
      both(await measure(tool, { pids: [...pids, mcp.pid], runs: 21 })),
    ])
  }
  printTable(
    'Describe, uncached',
    ['Image', 'Socket', 'CLI', 'MCP', 'mmx', 'Bare POST', 'Socket CPU ÷ mmx', 'kB sent, ours / mmx'],
    uncached,
  )
  printTable('Describe, cached', ['Image', 'Socket', 'CLI', 'MCP'], cached)
}

async function barePost(providerUrl: string, { file }: Input): Promise<void> {
  const body = JSON.stringify({
    prompt: 'Describe.',
    image_url: `data:image/png;base64,${await readFile(file, 'base64')}`,
  })
  await (await fetch(`${providerUrl}/v1/coding_plan/vlm`, { method: 'POST', body })).json()
}
