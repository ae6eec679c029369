import { rmSync } from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, onTestFinished, test } from 'vitest'
import { SnapshotStore } from '../../../../src/service/backups/store.ts'
import { thinnedAway } from '../../../../src/service/backups/thinning.ts'
import { Events } from '../../../../src/service/core/events.ts'
import { scratchFolder } from '../../../support/companion.ts'

const HOUR = 3_600_000
const NOW = Date.UTC(2027, 0, 1)

function openStore() {
  const home = scratchFolder()
  onTestFinished(() => rmSync(home, { recursive: true }))
  const store = new SnapshotStore({ home, events: new Events(), onClose: onTestFinished })
  const add = (files, { removed = [], key } = {}) => {
    const keys = new Map(key ? [[key, '']] : [])
    const written = Object.entries(files).map(([file, text]) => ({ file, text, keys, mode: 0o600, fingerprint: text }))
    return store.add({ home: 'home', reason: 'change', written, removed })
  }
  const countContents = () => {
    using db = new DatabaseSync(path.join(home, 'backups.db'))
    return db.prepare('SELECT count(*) AS count FROM contents').get().count
  }
  return { store, add, countContents }
}

test('snapshots thin out with age, apart from the first, those made by hand and the last known good', () => {
  // One each half hour for a year, newest first.
  const all = Array.from({ length: 365 * 48 }, (_, index) => ({
    at: NOW - (index * HOUR) / 2,
    reason: index === 9001 ? 'manual' : 'change',
    lastKnownGood: index === 9002,
  }))
  const gone = new Set(thinnedAway(all, NOW))
  const kept = all.filter((snapshot) => !gone.has(snapshot))
  const between = (from, to) =>
    kept.filter(({ at }) => NOW - at >= from * 24 * HOUR && NOW - at < to * 24 * HOUR).length
  expect([between(0, 1), between(1, 7), between(7, 90)]).toEqual([48, 6 * 24 + 1, 83 + 1])
  expect(between(90, 366)).toBeLessThan(15)
  expect(kept).toEqual(expect.arrayContaining([all[9001], all[9002], all.at(-1)]))
})

test('equal content is stored once', () => {
  const { add, countContents } = openStore()
  add({ a: 'same', b: 'same' })
  add({ a: 'other' })
  add({ a: 'same' })
  expect(countContents()).toBe(2)
})

test('removing snapshots keeps the others whole, and drops the contents and keys that only they held', () => {
  const { store, add, countContents } = openStore()
  const first = add({ a: 'a1', b: 'b1', c: 'c1' })
  const second = add({ a: 'a2' }, { key: 'only-here' })
  const third = add({ b: 'b2' }, { removed: ['c'], key: 'still-used' })
  const last = add({ a: 'a3' })
  for (const key of ['only-here', 'still-used']) store.setInKeychain(key, true)
  store.remove('home', [second.id, third.id])
  const texts = ({ id }) => [...store.versions('home', Number(id)).values()].map((version) => store.text(version))
  expect([texts(first), texts(last)]).toEqual([
    ['a1', 'b1', 'c1'],
    ['a3', 'b2'],
  ])
  expect(store.get(last.id).changed).toEqual(['a', 'b', 'c'])
  expect(countContents()).toBe(5)
  expect(store.unusedKeys()).toEqual(['only-here'])
})
