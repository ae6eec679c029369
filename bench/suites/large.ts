// How time and memory grow with the pixels, and whether the service stays awake meanwhile.
import { setTimeout as sleep } from 'node:timers/promises'
import { crc32 } from 'node:zlib'
import sharp from 'sharp'
import { unseen, type Input } from '../inputs.ts'
import { both, measure, printTable, round } from '../measure.ts'
import { treeCpuMs, treePeakMb } from '../processes.ts'
import type { World } from '../world.ts'

/** The picture repeated to ten times its pixels, in the same format. */
async function tenfold({ bytes }: Input, across: number): Promise<Buffer> {
  const { width, height } = await sharp(bytes).metadata()
  const more = { right: width * (across - 1), bottom: height * (10 / across - 1), extendWith: 'repeat' } as const
  return sharp(bytes).extend(more).toBuffer()
}

export async function largeSuite(world: World): Promise<void> {
  const { app, inputs } = world
  const rows: string[][] = []
  for (const [input, across] of [
    [inputs.uhd, 2],
    [inputs.photo, 2],
  ] as const) {
    rows.push(await describeOnce(world, input.label, unseen(input)))
    rows.push(await describeOnce(world, `${input.label} × 10`, await tenfold(input, across)))
  }
  printTable('Describe, on a new service', ['Image', 'Time', 'Peak MB, service and workers', 'Slowest `status`'], rows)

  const boastful = Buffer.from(inputs.small.bytes)
  boastful.writeUInt32BE(60_000, 16)
  boastful.writeUInt32BE(60_000, 20)
  boastful.writeUInt32BE(crc32(boastful.subarray(12, 29)), 29)
  const refuse = async (): Promise<void> => {
    const { stderr } = await app.cli(['describe', '-'], { input: boastful })
    if (!stderr.includes('over the limit')) throw new Error(`Not refused for its size: ${stderr}`)
  }
  printTable(
    'Refusing a small PNG that claims 60,000 × 60,000, whole command',
    ['As the first image', 'Later'],
    [
      [
        round((await measure(refuse, { before: world.restart, runs: 5 })).wallMs),
        round((await measure(refuse)).wallMs),
      ],
    ],
  )
}

async function describeOnce({ app, restart, servicePid }: World, label: string, bytes: Buffer): Promise<string[]> {
  await restart()
  const [pid, start] = [servicePid(), performance.now()]
  const cpuBefore = treeCpuMs(pid)
  const done = app.ok(['describe', '-'], { input: bytes })
  let slowest = 0
  while (!(await Promise.race([done, sleep(10)]))) {
    const asked = performance.now()
    await app.client.call('service.status', {})
    slowest = Math.max(slowest, performance.now() - asked)
  }
  const timing = { wallMs: performance.now() - start, cpuMs: treeCpuMs(pid) - cpuBefore }
  return [label, both(timing), round(treePeakMb(pid)), round(slowest)]
}
