// npm run stress -- [--seed N]   A bounded run on loopback against misbehaving providers. Needs Linux, for /proc.
import assert from 'node:assert/strict'
import { randomInt } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { readDiscovery } from '../src/client/home.ts'
import { CompanionError } from '../src/shared/errors.ts'
import { createCompanion, isRunning } from '../tests/support/companion.ts'
import { errors, startProviderServer } from '../tests/support/provider-server.ts'
import { screenshot, seededRandom, sentence } from './inputs.ts'
import { round } from './measure.ts'
import { descendants, memoryMb } from './processes.ts'

const REQUESTS = 2000
const CLIENTS = 32
const KILLS = 50
const DEADLINE_SECONDS = 5
const PATIENCE_MS = 60_000

const seed = Number(parseArgs({ options: { seed: { type: 'string' } } }).values.seed ?? randomInt(1e9))
const random = seededRandom(seed)
const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)]!

const app = createCompanion()
const temporary = path.join(app.root, 'tmp')
const patchFile = path.join(app.dshHome, 'profiles', 'web', 'cordis.patch.yml')
const { client } = app
const servicePid = (): number => readDiscovery(app.home)!.pid
const pictures = await Promise.all(Array.from({ length: 12 }, () => screenshot(random, 320, 100)))

const faults = [
  { hang: true },
  { midway: 'drop' },
  { midway: 'hang' },
  { text: '' },
  { status: 200, body: '\u0000<html>not JSON' },
  { status: 200, body: { choices: 7, organic: 'no', results: [null] } },
  { status: 502, body: '<h1>Bad Gateway</h1>' },
  { ...errors.rateLimited, headers: { 'retry-after': '1' } },
  errors.server,
]

/** About half are files that the service has not seen. */
async function someImage(): Promise<string> {
  const tail = Buffer.from(random() < 0.5 ? '' : String(random()))
  return (await client.putImage(Buffer.concat([pick(pictures), tail]), 'picture.png')).id
}

const describe = async (signal: AbortSignal): Promise<unknown> =>
  client.call(
    'vision.describe',
    { images: [await someImage()], prompt: sentence(random, 1) },
    { signal, onEvent: pick([undefined, () => {}]) },
  )

const requests: ((signal: AbortSignal) => Promise<unknown>)[] = [
  describe,
  describe,
  describe,
  (signal) => describe(AbortSignal.any([signal, AbortSignal.timeout(Math.floor(random() * 200))])),
  (signal) => client.call('search.query', { query: sentence(random, 2) }, { signal }),
  (signal) => client.call('vision.chat', { text: sentence(random, 3) }, { signal }),
  async (signal) => client.call('vision.ocr', { image: await someImage() }, { signal }),
  async (signal) => client.call('pixels.compare', { before: await someImage(), after: await someImage() }, { signal }),
  (signal) => client.putImage(pick(pictures).subarray(0, Math.floor(random() * 40)), 'broken.png', signal),
  (signal) => client.call('history.list', { query: sentence(random, 1) }, { signal }),
  (signal) => client.call('settings.set', { key: 'vision.maxTiles', value: 1 + Math.floor(random() * 20) }, { signal }),
  (signal) => {
    writeFileSync(patchFile, `- id: some-row\n  config: { edit: ${random()} }\n`)
    return client.call('backup.create', {}, { signal })
  },
]

/** `answered`, or the code of a clear error. Anything else ends the run. */
async function oneRequest(): Promise<string> {
  const patience = AbortSignal.timeout(PATIENCE_MS)
  try {
    await pick(requests)(patience)
    return 'answered'
  } catch (error) {
    assert(!patience.aborted, 'a request got no answer')
    if (!(error instanceof CompanionError) || error.code === 'internal') throw error
    return error.code
  }
}

function withClients(clients: number, goOn: () => boolean, onOutcome: (outcome: string) => unknown): Promise<unknown> {
  const run = async (): Promise<void> => {
    while (goOn()) await onOutcome(await oneRequest())
  }
  return Promise.all(Array.from({ length: clients }, run))
}

async function underLoad(): Promise<void> {
  const outcomes: Record<string, number> = {}
  const memory: number[] = []
  let started = 0
  let ended = 0
  await withClients(
    CLIENTS,
    () => started++ < REQUESTS,
    (outcome) => {
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1
      if (++ended % (REQUESTS / 10) === 0) memory.push(memoryMb(servicePid()))
    },
  )
  console.log(`${REQUESTS} requests from ${CLIENTS} clients: ${JSON.stringify(outcomes)}`)
  console.log(`The service's memory after each tenth, in MB: ${memory.map(round).join(', ')}`)
  assert(!outcomes.service_down, 'the service went down')
  assert(Math.max(...memory.slice(7)) < Math.max(...memory.slice(0, 5)) * 1.2, 'memory keeps growing')
}

async function assertEnded(pids: number[]): Promise<void> {
  for (let waited = 0; pids.some(isRunning) && waited < 10_000; waited += 100) await sleep(100)
  assert.deepEqual(pids.filter(isRunning), [], 'processes are left')
}

async function underKills(): Promise<void> {
  const killed: number[] = []
  let entries = 0
  let snapshots = 0
  for (let kill = 0; kill < KILLS; kill++) {
    let alive = true
    const load = withClients(
      8,
      () => alive,
      () => sleep(1),
    )
    await sleep(100 + random() * 900)
    entries = (await client.call('history.list', { limit: 1 })).entries[0]!.id
    snapshots = (await client.call('backup.list', {})).filter(({ reason }) => reason === 'manual').length
    killed.push(servicePid(), ...descendants(servicePid()))
    process.kill(servicePid(), 'SIGKILL')
    alive = false
    await load

    await app.start()
    assert.equal((await client.call('settings.get', {})).providers.length, 3)
    await client.call('history.get', { id: entries })
    const kept = await client.call('backup.list', {})
    assert(kept.filter(({ reason }) => reason === 'manual').length >= snapshots, 'snapshots were lost')
    await client.call('backup.diff', { id: kept[0]!.id, against: 'previous' })
  }
  await assertEnded(killed)
  console.log(`${KILLS} kills under load: settings, ${entries} history entries and ${snapshots} snapshots open whole.`)
}

async function assertNothingLeft(): Promise<void> {
  const running = [servicePid(), ...descendants(servicePid())]
  await app.stop()
  await assertEnded(running)
  const files = readdirSync(app.home, { recursive: true, encoding: 'utf8' })
  const known =
    /^((plugin-)?settings\.json(\.last-good)?|service\.lock|logs(\/.*)?|images(\/[0-9a-f]{64}\.png)?|backups|[\w/]+\.db)$/
  assert.deepEqual([...files.filter((file) => !known.test(file)), ...readdirSync(temporary)], [], 'files are left')
  for (const file of files.filter((name) => name.endsWith('.db'))) {
    using db = new DatabaseSync(path.join(app.home, file))
    assert.equal(db.prepare('PRAGMA integrity_check').get()?.integrity_check, 'ok')
  }
  const log = readFileSync(path.join(app.home, 'logs', 'service.log'), 'utf8')
  assert.deepEqual(
    log.split('\n').filter((line) => /"level":[56]0/.test(line)),
    [],
    'the service logged errors',
  )
  console.log('No process, socket or temporary file is left.')
}

console.log(`Seed ${seed}`)
mkdirSync(temporary)
mkdirSync(path.dirname(patchFile), { recursive: true })
Object.assign(app.env, { TMPDIR: temporary })
const servers = await Promise.all(
  ['openai', 'anthropic', 'minimax'].map(async (kind) => {
    const server = await startProviderServer()
    server.always(() => (random() < 0.4 ? pick(faults) : { text: [sentence(random, 20), sentence(random, 20)] }))
    return { kind, server }
  }),
)
try {
  for (const { kind, server } of servers) {
    await server.addTo(app, {
      id: kind,
      kind,
      waitSeconds: 0.3,
      coolDownSeconds: 0.05,
      retrySeconds: 0.1,
      concurrency: 16,
    })
  }
  await client.call('settings.set', { key: 'vision.deadlineSeconds', value: DEADLINE_SECONDS })
  await underLoad()
  await underKills()
  await assertNothingLeft()
} finally {
  await app.close()
  for (const { server } of servers) await server.close()
}
