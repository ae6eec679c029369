import { existsSync } from 'node:fs'
import path from 'node:path'
import { messageOf } from '../../shared/errors.ts'
import { Draft } from './draft.ts'
import type { Dsh } from './index.ts'
import { isFolder, PATCH_FILE } from './layout.ts'
import { HomeWatcher } from './watcher.ts'

/** After a failure. A failed copy stirs the folders that we watch, so it is not tried again before this. */
const RETRY_MS = 15_000

/** Follows every known home: backs up what changes, and keeps the plugin in place. Returns the stop. */
export function superviseHomes(dsh: Dsh): () => void {
  const stops = new Map<string, () => void>()
  const follow = (homes: string[]): void => {
    for (const [home, stop] of stops) {
      if (homes.includes(home)) continue
      stop()
      stops.delete(home)
    }
    for (const home of homes) if (!stops.has(home)) stops.set(home, superviseHome(dsh, home))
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

function superviseHome(dsh: Dsh, home: string): () => void {
  let retry: NodeJS.Timeout | undefined
  let stopped = false
  const look = (): void =>
    void dsh.editor.inTurn(async () => {
      if (stopped || (await lookAfter(dsh, home, retry === undefined))) return
      retry ??= setTimeout(() => {
        retry = undefined
        look()
      }, RETRY_MS).unref()
    })
  const watcher = new HomeWatcher(home, look)
  return () => {
    stopped = true
    watcher.close()
  }
}

/** False when something failed. */
async function lookAfter(dsh: Dsh, home: string, withPlugin: boolean): Promise<boolean> {
  const { events, log } = dsh.core
  const attempt = async (what: string, applies: boolean, work: () => Promise<unknown>): Promise<boolean> => {
    const id = `dsh_problem:${what}:${home}`
    try {
      if (applies) await work()
      events.clearNotice(id)
      return true
    } catch (error) {
      log.warn({ err: error, home }, `could not ${what}`)
      const message = `Could not ${what} in ${home}. ${messageOf(error)}`
      events.raiseNotice({ id, code: 'dsh_problem', subject: home, message })
      return false
    }
  }
  const backUp = (): Promise<unknown> => dsh.snapshots.takeIfChanged(new Draft(home))
  const update = async (): Promise<void> => (await import('./upkeep.ts')).keepPluginCurrent(dsh, home)
  events.changed('dsh')
  const backedUp = await attempt('back up the configuration', isFolder(home), backUp)
  if (!withPlugin) return backedUp
  return (await attempt('update the plugin', existsSync(path.join(home, PATCH_FILE)), update)) && backedUp
}
