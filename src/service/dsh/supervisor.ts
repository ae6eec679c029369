import { existsSync } from 'node:fs'
import path from 'node:path'
import { messageOf } from '../../shared/errors.ts'
import { Draft } from './draft.ts'
import type { Dsh } from './index.ts'
import { isFolder, PATCH_FILE } from './layout.ts'
import { HomeWatcher } from './watcher.ts'

/** A failed copy stirs the folders that we watch, so without a pause it would be tried without end. */
const PAUSE_AFTER_FAILURE_MS = 60_000

/** Follows every known home: backs up what changes, and keeps the plugin in place. Returns the stop. */
export function superviseHomes(dsh: Dsh): () => void {
  const watchers = new Map<string, HomeWatcher>()
  const follow = (homes: string[]): void => {
    for (const [home, watcher] of watchers) {
      if (homes.includes(home)) continue
      watcher.close()
      watchers.delete(home)
    }
    for (const home of homes.filter((candidate) => !watchers.has(candidate))) {
      const upkeep = { pausedUntil: 0 }
      watchers.set(home, new HomeWatcher(home, () => void dsh.editor.inTurn(() => lookAfter(dsh, home, upkeep))))
    }
  }
  const followKnown = (): void => follow(dsh.homes.all.map((home) => home.path))
  const unsubscribe = dsh.core.settings.onChange((next, previous) => {
    if (String(next.dshHomes) !== String(previous.dshHomes)) followKnown()
    else if (JSON.stringify(next.dsh.profiles) === JSON.stringify(previous.dsh.profiles)) return
    dsh.core.events.changed('dsh')
  })
  followKnown()
  return () => {
    unsubscribe()
    follow([])
  }
}

async function lookAfter(dsh: Dsh, home: string, upkeep: { pausedUntil: number }): Promise<void> {
  const { events, log } = dsh.core
  const attempt = async (what: string, work: () => Promise<unknown>): Promise<boolean> => {
    const id = `dsh_problem:${what}:${home}`
    try {
      await work()
      events.clearNotice(id)
      return true
    } catch (error) {
      log.warn({ err: error, home }, `could not ${what}`)
      const message = `Could not ${what} in ${home}. ${messageOf(error)}`
      events.raiseNotice({ id, code: 'dsh_problem', subject: home, message })
      return false
    }
  }
  events.changed('dsh')
  if (!isFolder(home)) return
  await attempt('back up the configuration', () => dsh.snapshots.takeIfChanged(new Draft(home)))
  if (!existsSync(path.join(home, PATCH_FILE)) || Date.now() < upkeep.pausedUntil) return
  const done = await attempt('update the plugin', async () =>
    (await import('./upkeep.ts')).keepPluginCurrent(dsh, home),
  )
  if (!done) upkeep.pausedUntil = Date.now() + PAUSE_AFTER_FAILURE_MS
}
