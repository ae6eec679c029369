import { setTimeout as sleep } from 'node:timers/promises'
import { createDsh, imagePart } from '../../tests/support/dsh.ts'
import { screenshot, sentence, unseen, withDialog } from '../inputs.ts'
import { median, printTable, round } from '../measure.ts'
import { memoryMb, treeCpuMs } from '../processes.ts'
import type { World } from '../world.ts'

type Dsh = Awaited<ReturnType<typeof createDsh>>
type Conversation = Awaited<ReturnType<Awaited<ReturnType<Dsh['web']>>['newConversation']>>

const BOOTS = 7
const SETTLE_MS = 15_000
const TURNS = 41

export async function dshSuite(world: World): Promise<void> {
  const dsh = await createDsh(world.app)
  try {
    await bootCost(world, dsh)
    await world.app.ok(['connect'])
    const web = await dsh.web()
    await features(world, dsh, await web.newConversation())
    await oldImages(world, dsh, await web.newConversation())
  } finally {
    await dsh.close()
    await world.app.ok(['disconnect'])
  }
}

/** From the prompt to the arrival of the turn's last request at the model. */
async function timeTurn({ model }: Dsh, conversation: Conversation, parts: unknown[], call?: object): Promise<number> {
  model.reset()
  let [sentAt, arrivedAt] = [0, 0]
  const { promise: arrived, resolve } = Promise.withResolvers<void>()
  model.script(...(call ? [{ calls: [call] }] : []), () => {
    arrivedAt = performance.now()
    resolve()
    return { text: 'ok' }
  })
  await conversation.turn(async () => {
    sentAt = performance.now()
    await conversation.prompt(...parts)
    // Asking whether the turn has ended would itself keep dsh busy.
    await arrived
  })
  return arrivedAt - sentAt
}

async function medianOf(runs: number, time: () => Promise<number>): Promise<number> {
  const times: number[] = []
  for (let run = 0; run <= runs; run++) times.push(await time())
  return median(times.slice(1))
}

async function bootCost({ app }: World, dsh: Dsh): Promise<void> {
  await (await dsh.web()).stop()
  const boots = { disconnect: [] as number[][], connect: [] as number[][] }
  for (let boot = 0; boot < BOOTS; boot++) {
    for (const [command, results] of Object.entries(boots)) {
      await app.ok([command])
      const start = performance.now()
      const web = await dsh.web()
      const booted = [performance.now() - start, treeCpuMs(web.child.pid)]
      await sleep(SETTLE_MS)
      results.push([...booted, memoryMb(web.child.pid)])
      await web.stop()
    }
  }
  const row = (results: number[][]): string[] =>
    [0, 1, 2].map((column) => round(median(results.map((result) => result[column]!))))
  printTable(
    'dsh web',
    ['', 'Boot, wall', 'Boot, CPU', 'Idle MB'],
    [
      ['Without the plugin', ...row(boots.disconnect)],
      ['With it', ...row(boots.connect)],
    ],
  )
}

async function features({ app, inputs, random }: World, dsh: Dsh, conversation: Conversation): Promise<void> {
  const time = async (runs: number, parts: () => unknown[], call?: () => object): Promise<string> =>
    round(await medianOf(runs, () => timeTurn(dsh, conversation, parts(), call?.())))
  const tool = (name: string, args: () => object): Promise<string> =>
    time(
      7,
      () => ['Go on.'],
      () => ({ name, args: args() }),
    )
  const image = inputs.hd.file
  const after = (await app.client.putImage(await withDialog(inputs.hd.bytes), 'after.png')).id
  printTable(
    'Through dsh, from Send to the model’s request',
    ['Turn', 'Wall'],
    [
      ['Text only', await time(21, () => ['Hello.'])],
      ['Pasted 1080p, uncached', await time(7, () => ['What is this?', imagePart(unseen(inputs.hd))])],
      ['Pasted 4K, uncached', await time(7, () => ['What is this?', imagePart(unseen(inputs.uhd))])],
      [
        '`describe_image`, 1080p, uncached',
        await tool('describe_image', () => ({ image, prompt: sentence(random, 6) })),
      ],
      ['`image_read_text`, 1080p, cached', await tool('image_read_text', () => ({ image }))],
      ['`image_compare`, 1080p', await tool('image_compare', () => ({ before: image, after }))],
      ['`web_search`', await tool('web_search', () => ({ queries: [sentence(random, 6)] }))],
    ],
  )
}

/** The plugin goes in and out of one running dsh, in rounds, so that the growing conversation favours neither side. */
async function oldImages({ app, random }: World, dsh: Dsh, conversation: Conversation): Promise<void> {
  for (let turn = 0; turn < 100; turn++) {
    await conversation.say(
      sentence(random, 20),
      ...(turn % 5 === 0 ? [imagePart(await screenshot(random, 640, 360))] : []),
    )
  }
  const times = { connect: [] as number[], disconnect: [] as number[] }
  for (const command of ['connect', 'disconnect', 'disconnect', 'connect'] as const) {
    await app.ok([command])
    await sleep(3000)
    for (let turn = 0; turn < TURNS / 2; turn++) times[command].push(await timeTurn(dsh, conversation, ['And then?']))
  }
  const [withPlugin, without] = [median(times.connect), median(times.disconnect)]
  console.log(
    `\nA text turn after 200 messages with 20 images: ${withPlugin.toFixed(1)} ms with the plugin, ${without.toFixed(1)} ms without.`,
  )
}
