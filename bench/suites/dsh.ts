import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { giveFile, hasChromium, launchBrowser } from '../../tests/support/browser.ts'
import { createDsh, imagePart } from '../../tests/support/dsh.ts'
import { textOf } from '../../tests/support/model-server.ts'
import { startProviderServer } from '../../tests/support/provider-server.ts'
import { screenshot, sentence, unseen, withDialog } from '../inputs.ts'
import { median, printTable, round } from '../measure.ts'
import { treeCpuMs } from '../processes.ts'
import type { World } from '../world.ts'

type Dsh = Awaited<ReturnType<typeof createDsh>>
type Web = Awaited<ReturnType<Dsh['web']>>
type Pair<Value> = [connected: Value, plain: Value]

interface Chat {
  dsh: Dsh
  web: Web
  id: string
}

const BOOTS = 15
const FORKS = 10
const TURNS_A_FORK = 15
const PROVIDER_MS = 3000
const TYPING_MS = 4000

/** Loaded into dsh, since until garbage is collected its memory swings by far more than the plugin takes. */
const MEMORY_PROBE = `process.on('SIGUSR2', () => {
  gc({ type: 'major', flavor: 'last-resort' })
  console.log('memory ' + JSON.stringify(process.memoryUsage()))
})`

export async function dshSuite(world: World): Promise<void> {
  const { app } = world
  const homes: Pair<Dsh> = [await createDsh(app), await createDsh(app, { DSH_HOME: path.join(app.root, 'plain') })]
  try {
    await app.ok(['connect'])
    await bootCost(homes)
    const chats = (await Promise.all(homes.map(openChat))) as Pair<Chat>
    await oldImages(world, chats)
    await features(world, { ...chats[0], id: (await chats[0].web.newConversation()).id })
    if (hasChromium) await readOnPaste(world, chats[0])
    else console.log('\nReading on paste is skipped: it needs Chromium.')
  } finally {
    await Promise.all(homes.map((dsh) => dsh.close()))
    await app.ok(['disconnect'])
  }
}

async function openChat(dsh: Dsh): Promise<Chat> {
  const web = await dsh.web()
  return { dsh, web, id: (await web.newConversation()).id }
}

/** From the prompt to the arrival of the turn's last request at the model: wall time, and that of dsh's main thread. */
async function timeTurn({ dsh: { model }, web, id }: Chat, parts: unknown[], call?: object): Promise<number[]> {
  const clocks = (): number[] => [
    performance.now(),
    Number.parseInt(readFileSync(`/proc/${web.child.pid}/schedstat`, 'utf8')) / 1e6,
  ]
  const arrival = Promise.withResolvers<number[]>()
  model.reset()
  model.script(...(call ? [{ calls: [call] }] : []), () => {
    arrival.resolve(clocks())
    return { text: 'ok' }
  })
  const sent = clocks()
  await web.conversation(id).prompt(...parts)
  const times = (await arrival.promise).map((time, clock) => time - sent[clock]!)
  const newest = textOf(model.requests.at(-1).body.messages.at(-1))
  if (/^Error|"ok":false|unread\]|provisional\]/.test(newest)) throw new Error(`The turn went wrong: ${newest}`)
  // Reading the whole history would leave dsh garbage to collect during the next turn.
  while (!JSON.stringify(await web.rpc('session.history', { sessionId: id, maxMessages: 1 })).includes('turn/end'));
  return times
}

/** Back to back and in alternating order, so that other load on the machine falls on both alike. */
async function timeBoth<Side>(
  sides: Pair<Side>,
  run: number,
  time: (side: Side) => Promise<number[]>,
): Promise<Pair<number[]>> {
  const results: Pair<number[]> = [[], []]
  for (const side of run % 2 ? [1, 0] : [0, 1]) results[side] = await time(sides[side]!)
  return results
}

function printPairs(title: string, header: string[], pairs: Pair<number[]>[]): void {
  const row = (of: (connected: number, plain: number) => number): string[] =>
    header.map((_, column) => round(median(pairs.map(([connected, plain]) => of(connected[column]!, plain[column]!)))))
  printTable(
    title,
    ['', ...header],
    [
      ['Without the plugin', ...row((_, plain) => plain)],
      ['With it', ...row((connected) => connected)],
      [`Added, median of ${pairs.length} pairs`, ...row((connected, plain) => connected - plain)],
    ],
  )
}

async function boot(dsh: Dsh): Promise<number[]> {
  const env = { NODE_OPTIONS: `--expose-gc --import=data:text/javascript,${encodeURIComponent(MEMORY_PROBE)}` }
  const start = performance.now()
  const web = await dsh.web({ env })
  const times = [performance.now() - start, treeCpuMs(web.child.pid)]
  await sleep(500)
  process.kill(web.child.pid, 'SIGUSR2')
  while (!web.output().includes('memory {')) await once(web.child.all, 'data')
  const { heapUsed, external, rss } = JSON.parse(/memory (.*)/.exec(web.output())![1]!) as NodeJS.MemoryUsage
  await web.stop()
  return [...times, (heapUsed + external) / 1e6, rss / 1e6]
}

async function bootCost(homes: Pair<Dsh>): Promise<void> {
  const pairs: Pair<number[]>[] = []
  for (let run = 0; run <= BOOTS; run++) pairs.push(await timeBoth(homes, run, boot))
  // The first boot of a home creates its profile.
  printPairs('Starting dsh web', ['Wall', 'CPU', 'Live objects, MB', 'Resident, MB'], pairs.slice(1))
}

/** The plain dsh takes no image, so it is sent the text that the other's model got. */
async function oldImages({ random }: World, chats: Pair<Chat>): Promise<void> {
  const [connected, plain] = chats
  for (let turn = 0; turn < 100; turn++) {
    const words = sentence(random, 20)
    const images = turn % 5 === 0 ? [imagePart(await screenshot(random, 640, 360))] : []
    await timeTurn(connected, [words, ...images])
    const said = connected.dsh.model.requests[0].body.messages.map(textOf) as string[]
    await timeTurn(plain, [said.findLast((text) => text.startsWith(words))])
  }
  const fork = async (chat: Chat): Promise<Chat> => ({
    ...chat,
    id: (await chat.web.rpc('session.fork', { sessionId: chat.id })).sessionId,
  })
  const pairs: Pair<number[]>[] = []
  for (let count = 0; count < FORKS; count++) {
    const forks = (await Promise.all(chats.map(fork))) as Pair<Chat>
    for (let run = 0; run < TURNS_A_FORK; run++) {
      pairs.push(await timeBoth(forks, pairs.length, (chat) => timeTurn(chat, ['And then?'])))
    }
  }
  printPairs('A text turn after 200 messages with 20 images', ['Wall', 'CPU of dsh’s main thread'], pairs)
}

async function features({ app, inputs, random }: World, chat: Chat): Promise<void> {
  const time = async (parts: () => unknown[], call?: () => object): Promise<string[]> => {
    const runs: number[][] = []
    for (let run = 0; run < 8; run++) runs.push(await timeTurn(chat, parts(), call?.()))
    return [0, 1].map((clock) => round(median(runs.slice(1).map((times) => times[clock]!))))
  }
  const paste = (bytes: () => Buffer): Promise<string[]> => time(() => ['What is this?', imagePart(bytes())])
  const tool = (name: string, args: () => object): Promise<string[]> =>
    time(
      () => ['Go on.'],
      () => ({ name, args: args() }),
    )
  const image = inputs.hd.file
  const after = (await app.client.putImage(await withDialog(inputs.hd.bytes), 'after.png')).id
  const question = (): string => sentence(random, 6)
  printTable(
    'Through dsh, from Send to the model’s request',
    ['Turn', 'Wall', 'CPU of dsh’s main thread'],
    [
      ['Text only', ...(await time(() => ['Hello.']))],
      ['Pasted 1080p, uncached', ...(await paste(() => unseen(inputs.hd)))],
      ['Pasted 1080p, cached', ...(await paste(() => inputs.hd.bytes))],
      ['Pasted 4K, uncached', ...(await paste(() => unseen(inputs.uhd)))],
      ['`describe_image`, 1080p, uncached', ...(await tool('describe_image', () => ({ image, prompt: question() })))],
      ['`image_read_text`, 1080p, cached', ...(await tool('image_read_text', () => ({ image })))],
      ['`image_compare`, 1080p', ...(await tool('image_compare', () => ({ before: image, after })))],
      ['`web_search`', ...(await tool('web_search', () => ({ queries: [question()] })))],
    ],
  )
}

/** In dsh's own page, from the key press that sends. */
async function readOnPaste({ app, inputs }: World, { dsh: { model }, web }: Chat): Promise<void> {
  const provider = await startProviderServer({ delayMs: PROVIDER_MS })
  const browser = await launchBrowser()
  try {
    await provider.addTo(app, { id: 'slow' })
    await app.client.call('providers.order', { ids: ['slow'] })
    await app.client.call('settings.set', { key: 'dsh.readOnPaste', value: true })
    await web.rpc('workspace.create', { path: app.work })
    const { page, context } = await browser.newPage()
    // A route makes each upload take a detour through Playwright. The browser still resolves no remote host.
    await context.unrouteAll()
    await page.goto(web.url)
    await page.getByRole('button', { name: 'Continue' }).click()
    await page.getByRole('button', { name: 'New session' }).last().click()
    const composer = page.locator('textarea').first()
    const rows: string[][] = []
    for (const input of [undefined, inputs.hd, inputs.uhd]) {
      const times: number[] = []
      for (let run = 0; run < 5; run++) {
        const answer = `Answer ${rows.length}.${run}`
        const arrival = Promise.withResolvers<number>()
        model.reset()
        model.script(() => {
          arrival.resolve(performance.now())
          return { text: answer }
        })
        if (input) await giveFile(composer, 'paste', unseen(input))
        await composer.fill('What is this?')
        await sleep(input ? TYPING_MS : 500)
        const sentAt = performance.now()
        await page.keyboard.press('Enter')
        times.push((await arrival.promise) - sentAt)
        // Only now, since looking for the answer takes the page's thread from the upload.
        await page.getByText(answer, { exact: true }).waitFor()
      }
      rows.push([input?.label ?? 'No image', round(median(times))])
    }
    printTable(
      'Reading on paste (a provider of 3 s, 4 s of typing), from Send to the model’s request',
      ['Draft', 'Wall'],
      rows,
    )
  } finally {
    await browser.close()
    await provider.close()
    await app.client.call('providers.remove', { id: 'slow' })
    await app.client.call('settings.set', { key: 'dsh.readOnPaste' })
  }
}
