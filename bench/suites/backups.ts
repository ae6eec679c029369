import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { both, measure, printTable } from '../measure.ts'
import type { World } from '../world.ts'
import { atRest } from './service.ts'

export async function backupSuite({ app, servicePid }: World): Promise<void> {
  const rows: string[][] = []
  const home = path.join(app.root, 'many-profiles')
  let edits = 0
  const edit = (profile: number): void => {
    const folder = path.join(home, 'profiles', `profile-${profile}`)
    mkdirSync(folder, { recursive: true })
    writeFileSync(
      path.join(folder, 'package.json'),
      JSON.stringify({ private: true, dsh: { profile: { bundles: [] } } }),
    )
    writeFileSync(path.join(folder, 'cordis.patch.yml'), `- id: some-row\n  config:\n    edit: ${edits++}\n`)
  }
  const create = (): Promise<unknown> => app.client.call('backup.create', { home })
  const list = (): Promise<{ id: string }[]> => app.client.call('backup.list', { home })

  for (const [profiles, snapshots] of [
    [2, 20],
    [50, 1000],
  ] as const) {
    for (let profile = 0; profile < profiles; profile++) edit(profile)
    await app.client.call('dsh.connect', { home })
    for (let count = (await list()).length; count < snapshots; count++) {
      edit(count % profiles)
      await create()
    }
    const options = { pids: [servicePid()], self: true }
    const { id } = (await list())[5]!
    const timings = [
      await measure(list, options),
      await measure(() => app.ok(['backup', 'list', '--json']), { pids: options.pids }),
      await measure(() => app.client.call('dsh.homes', {}), options),
      await measure(create, { ...options, before: () => edit(0) }),
      await measure(() => app.client.call('backup.diff', { id, home }), options),
      await measure(() => app.client.call('backup.restore', { id, home }), { ...options, before: () => edit(0) }),
    ]
    rows.push([`${profiles} profiles, ${snapshots} snapshots`, ...timings.map(both)])
  }
  printTable('Backups', ['Home', 'List', 'CLI list', 'List profiles', 'Create', 'Diff', 'Restore'], rows)
  await app.stop()
  await app.start()
  console.log(`\nWatching the larger home, at rest: ${await atRest(servicePid())}.`)
  await app.client.call('dsh.disconnect', { home })
  await app.client.call('dsh.forgetHome', { home })
}
