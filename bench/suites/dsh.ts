import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { createDsh, imagePart } from '../../tests/support/dsh.ts'
import { screenshot, sentence, unseen, withDialog } from '../inputs.ts'
import { median, printTable, round } from '../measure.ts'
import { treeCpuMs } from '../processes.ts'
import type { World } from '../world.ts'

type Dsh = Awaited<ReturnType<typeof createDsh>>
type Web = Awaited<ReturnType<Dsh['web']>>
type Conversation = ReturnType<Web['conversation']>
type Sides<Value> = Record<'disconnect' | 'connect', Value[]>

const BOOTS = 9
const ROUNDS = 4
const TURNS_A_ROUND = 15

/** Loaded into dsh, since until garbage is collected its memory swings by far more than the plugin takes. */
const MEMORY_PROBE = `process.on('SIGUSR2', () => {
  gc({ type: 'major', flavor: 'last-resort' })
  console.log('memory ' + JSON.stringify(process.memoryUsage()))
})`

export async function dshSuite(world: World): Promise<void> {
  const dsh = await createDsh(world.app)
  try {
    await bootCost(world, dsh)
    const web = await dsh.web()
    await plug(world, 'connect')
    await features(world, dsh, web)
    await oldImages(world, dsh, web)
  } finally {
    await dsh.close()
    await world.app.ok(['disconnect'])
  }
}

/** Ends when the running dsh has loaded or unloaded the plugin. */
async function plug({ app }: World, command: 'connect' | 'disconnect'): Promise<void> {
  await app.ok([command])
  while ((await app.client.call('plugin.list', {})).length !== Number(command === 'connect')) await sleep(50)
}

/** From the prompt to the arrival of the turn's last request at the model. */
async function timeTurn(
  { model }: Dsh,
  web: Web,
  chat: Conversation,
  parts: unknown[],
  call?: object,
): Promise<number> {
  const arrival = Promise.withResolvers<number>()
  model.reset()
  model.script(...(call ? [{ calls: [call] }] : []), () => {
    arrival.resolve(performance.now())
    return { text: 'ok' }
  })
  const sentAt = performance.now()
  await chat.prompt(...parts)
  const time = (await arrival.promise) - sentAt
  const newest = JSON.stringify(model.requests.at(-1).body.messages.at(-1))
  if (/"Error|\\"ok\\":false|unread\]|provisional\]/.test(newest)) throw new Error(`The turn went wrong: ${newest}`)
  // Reading the whole history would leave dsh garbage to collect during the next turn.
  while (
    !JSON.stringify(await web.rpc('session.history', { sessionId: chat.id, maxMessages: 1 })).includes('turn/end')
  );
  return time
}

function printSides(title: string, header: string[], sides: Sides<number[]>): void {
  const medians = (runs: number[][]): number[] => header.map((_, column) => median(runs.map((run) => run[column]!)))
  const [without, withPlugin] = [medians(sides.disconnect), medians(sides.connect)]
  printTable(
    title,
    ['', ...header],
    [
      ['Without the plugin', ...without.map(round)],
      ['With it', ...withPlugin.map(round)],
      ['Added', ...withPlugin.map((value, column) => round(value - without[column]!))],
    ],
  )
}

async function bootCost({ app }: World, dsh: Dsh): Promise<void> {
  const env = { NODE_OPTIONS: `--expose-gc --import=data:text/javascript,${encodeURIComponent(MEMORY_PROBE)}` }
  const boots: Sides<number[]> = { disconnect: [], connect: [] }
  // The first pair creates the profile and fills Node's compile cache.
  for (let boot = -1; boot < BOOTS; boot++) {
    for (const [command, results] of Object.entries(boots)) {
      await app.ok([command])
      const start = performance.now()
      const web = await dsh.web({ env })
      const booted = [performance.now() - start, treeCpuMs(web.child.pid)]
      await sleep(1000)
      process.kill(web.child.pid, 'SIGUSR2')
      while (!web.output().includes('memory {')) await once(web.child.all, 'data')
      const { heapUsed, external, rss } = JSON.parse(/memory (.*)/.exec(web.output())![1]!) as NodeJS.MemoryUsage
      if (boot >= 0) results.push([...booted, (heapUsed + external) / 1e6, rss / 1e6])
      await web.stop()
    }
  }
  printSides('Starting dsh web', ['Boot, wall', 'Boot, CPU', 'Live objects, MB', 'Resident, MB'], boots)
}

async function features({ app, inputs, random }: World, dsh: Dsh, web: Web): Promise<void> {
  const chat = await web.newConversation()
  const time = async (runs: number, parts: () => unknown[], call?: () => object): Promise<string> => {
    const times: number[] = []
    for (let run = 0; run <= runs; run++) times.push(await timeTurn(dsh, web, chat, parts(), call?.()))
    return round(median(times.slice(1)))
  }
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
      ['Pasted 1080p, cached', await time(7, () => ['What is this?', imagePart(inputs.hd.bytes)])],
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

/** The plugin goes in and out of one running dsh, and each round goes on from a new fork of the same conversation. */
async function oldImages(world: World, dsh: Dsh, web: Web): Promise<void> {
  const chat = await web.newConversation()
  for (let turn = 0; turn < 100; turn++) {
    const images = turn % 5 === 0 ? [imagePart(await screenshot(world.random, 640, 360))] : []
    await timeTurn(dsh, web, chat, [sentence(world.random, 20), ...images])
  }
  const turns: Sides<number[]> = { disconnect: [], connect: [] }
  for (let pass = 0; pass < ROUNDS; pass++) {
    for (const command of ['connect', 'disconnect', 'disconnect', 'connect'] as const) {
      await plug(world, command)
      const fork = web.conversation((await web.rpc('session.fork', { sessionId: chat.id })).sessionId)
      await timeTurn(dsh, web, fork, ['Go on.'])
      for (let turn = 0; turn < TURNS_A_ROUND; turn++) turns[command].push([await timeTurn(dsh, web, fork, ['And?'])])
    }
  }
  printSides('A text turn after 200 messages with 20 images', ['From Send to the model’s request'], turns)
}
