import { Composer } from './composition.ts'
import { Draft } from './draft.ts'
import type { Dsh } from './index.ts'
import { runJob } from './job.ts'
import { connectionOf } from './own-row.ts'
import { pluginOwner, writePlugin } from './plugin-copy.ts'

/** Brings the plugin's copy up to date, or back. The row is the user's to remove, so that is never put back. */
export async function keepPluginCurrent({ core, homes }: Dsh, home: string): Promise<void> {
  const draft = new Draft(home)
  if (connectionOf(new Composer(draft), core.home) !== 'connected') return
  if (!homes.isRemembered(home) && pluginOwner(draft, core.home) !== 'us') return
  writePlugin(draft, core.home)
  if (draft.edits.length === 0) return
  await runJob(core.home, draft)
  core.events.changed('dsh')
  core.log.info({ home }, 'brought the plugin up to date')
}
