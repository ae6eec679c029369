import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { sentence, unseen } from '../inputs.ts'
import { both, measure, printTable } from '../measure.ts'
import type { World } from '../world.ts'

export async function historySuite(world: World): Promise<void> {
  const { app, inputs } = world
  const read = async (bytes: Buffer): Promise<unknown> =>
    app.client.call('vision.describe', { images: [(await app.client.putImage(bytes, 'picture')).id] })
  const rows: string[][] = []
  for (const entries of [100, 10_000, 100_000]) {
    await read(unseen(inputs.small))
    await fillHistory(world, entries)
    const options = { pids: [world.servicePid()], self: true, runs: 21 }
    const list = (query: string) => () => app.client.call('history.list', { query })
    const timings = [
      await measure(() => read(inputs.hd.bytes), { ...options, runs: 101 }),
      await measure(list(''), options),
      await measure(list('连接'), options),
      await measure(list('无此'), options),
      await measure(() => app.ok(['history', 'list']), { pids: options.pids }),
    ]
    rows.push([entries.toLocaleString('en'), ...timings.map(both)])
  }
  await app.client.call('history.clear', {})
  printTable(
    'History',
    ['Entries', 'Cache hit, 1080p', 'First page', 'Search, common word', 'Search, no match', 'CLI list'],
    rows,
  )
}

/** Copies the newest entry, each time with an image, a text of about 1 kB and a cached reading of its own. */
export async function fillHistory({ app, random }: World, entries: number): Promise<void> {
  await app.stop()
  using db = new DatabaseSync(path.join(app.home, 'history.db'))
  db.function('some_text', () => sentence(random, 160))
  const { id, count } = db.prepare('SELECT max(id) AS id, count(*) AS count FROM entries').get() as {
    id: number
    count: number
  }
  db.exec(`
    BEGIN;
    CREATE TEMP TABLE fill AS
      WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${entries - count})
      SELECT ${id} + i AS entry, lower(hex(randomblob(32))) AS hash, some_text() AS words FROM n;
    INSERT INTO images SELECT hash, 'picture', 'png', 640, 360, 1, 1, 0, unixepoch() * 1000 FROM fill;
    INSERT INTO entries SELECT entry, at, caller, kind, total_ms, answerer, attempts, image_names, prompt, words
      FROM fill, entries WHERE id = ${id};
    INSERT INTO entry_images SELECT entry, 0, hash FROM fill;
    INSERT INTO cache SELECT hash, entry, json_object('text', words) FROM fill;
    COMMIT`)
  await app.start()
}
