import { once } from 'node:events'
import { fork } from 'node:child_process'
import { chmodSync, existsSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { builtFile, serviceNode } from '../../src/client/runtime.ts'
import { createCompanion } from '../support/companion.ts'
import { dshHomeAt, PATCH, PLUGIN } from '../support/dsh-home.ts'

const companion = createCompanion()
const { client } = companion
const home = dshHomeAt(companion.dshHome)
const stagedPatch = home.at(`.${PATCH}.dsh-companion-new`)
const planFile = path.join(companion.root, 'plan.json')
const interfere = (plan) => writeFileSync(planFile, JSON.stringify(plan))
let exited
let snapshot
const states = {}

async function start() {
  const service = fork(builtFile('service', 'index.js'), {
    execPath: serviceNode(),
    execArgv: ['--import', new URL('../support/interfere.mjs', import.meta.url).href],
    env: { ...companion.env, INTERFERENCE_PLAN: planFile, NODE_COMPILE_CACHE: path.join(companion.root, 'compiled') },
  })
  exited = once(service, 'exit')
  expect((await once(service, 'message'))[0]).toEqual({ ready: true })
}

/** In one step and while the service is idle, since it would mend a home that it found half made. */
async function reset(files) {
  const [next, old] = ['next', 'old'].map((name) => dshHomeAt(path.join(companion.root, name)))
  for (const [file, content] of Object.entries(files)) next.write(file, Buffer.from(content, 'latin1'))
  await client.call('backup.list', { limit: 1 })
  renameSync(home.root, old.root)
  renameSync(next.root, home.root)
  rmSync(old.root, { recursive: true })
}

const jobs = {
  connect: { run: () => client.call('dsh.connect', {}), from: 'plain', to: 'connected' },
  disconnect: { run: () => client.call('dsh.disconnect', {}), from: 'connected', to: 'plain' },
  restore: { run: () => client.call('backup.restore', { id: snapshot.id }), from: 'edited', to: 'plain' },
}

beforeAll(async () => {
  home.write(PATCH, '# mine\n- id: a\n')
  for (const name of ['web', 'work']) home.addProfile(name)
  states.plain = home.files()
  states.edited = {
    ...states.plain,
    [PATCH]: '- id: b\n',
    [`profiles/web/${PATCH}`]: '- id: c\n',
    'settings.yaml': 'a: 1\n',
  }
  await start()
  snapshot = await client.call('backup.create', {})
  await jobs.connect.run()
  states.connected = home.files()
})
afterAll(() => companion.close())

test('killed at 100 seeded points, every file is whole, and the next start finishes or undoes the job', async () => {
  const outcomes = new Set()
  const points = fc.sample(fc.nat(), { seed: 5, numRuns: 100, unbiased: true })
  // Each job is killed at every one of its writes in turn, until it outlives the kill, and then at seeded ones.
  const writes = new Map()
  for (let killed = 0; killed < 100;) {
    const name = Object.keys(jobs)[killed % 3]
    const after = writes.has(name) ? points[killed] % writes.get(name) : Math.floor(killed / 3)
    const [before, wanted] = [states[jobs[name].from], states[jobs[name].to]]
    await reset(before)
    interfere({ action: 'kill', after })
    const survived = await jobs[name].run().catch(() => false)
    // Gone only if it was carried out.
    expect(existsSync(planFile)).toBe(Boolean(survived))
    if (survived) {
      rmSync(planFile)
      writes.set(name, after)
      continue
    }
    await exited
    const found = home.files()
    for (const file of Object.keys({ ...before, ...wanted })) {
      expect([before[file], wanted[file]], `${name} ${after}: ${file}`).toContain(found[file])
    }
    await start()
    const outcome = home.files()[PATCH] === wanted[PATCH] ? 'finished' : 'undone'
    expect(home.files(), `${name} ${after}`).toEqual(outcome === 'finished' ? wanted : before)
    outcomes.add(`${name} ${outcome}`)
    killed++
  }
  // Each of the three jobs was gone through to its end, and was both finished and undone.
  expect([writes.size, outcomes.size]).toEqual([3, 6])
}, 400_000)

describe.each(Object.entries(jobs))('during %s', (name, { run, from }) => {
  beforeEach(() => reset(states[from]))

  test('a full disk gives a clear error and loses nothing', async () => {
    interfere({ action: 'ENOSPC', call: 'writeFileSync', on: stagedPatch })
    await expect(run()).rejects.toThrow(`Could not write ${home.at(PATCH)}: the disk is full. Nothing was changed.`)
    expect(home.files()).toEqual(states[from])
  })

  test('a read-only file gives a clear error and loses nothing', async () => {
    chmodSync(home.at(PATCH), 0o444)
    await expect(run()).rejects.toThrow(`Could not write ${home.at(PATCH)}: the file is read-only.`)
    expect(home.files()).toEqual(states[from])
  })

  test.each([
    ['while we prepare', 'writeFileSync', stagedPatch],
    ['in the instant before our swap', 'renameSync', home.at(PATCH)],
  ])('an edit saved %s is not lost', async (_, call, on) => {
    const text = '- id: just-saved\n'
    interfere({ action: 'append', call, on, file: home.at(PATCH), text })
    const error = await run().then(
      () => undefined,
      ({ code }) => code,
    )
    expect(home.read(PATCH)).toContain(text)
    // A restore would overwrite the edit, so it stops; the others do their work on top of it.
    expect(error).toBe(name === 'restore' ? 'conflict' : undefined)
    expect(home.read(PATCH).includes('id: dsh-companion')).toBe(name === 'connect')
    expect(home.has(PLUGIN)).toBe(name === 'connect')
  })
})
