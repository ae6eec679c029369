import { statSync } from 'node:fs'
import path from 'node:path'
import type { Snapshot } from '../../shared/api/backups.ts'
import type { PluginReport } from '../../shared/api/plugin.ts'
import { Draft } from '../dsh/draft.ts'
import type { Dsh } from '../dsh/index.ts'
import { configFiles, profileOf } from '../dsh/layout.ts'

/** Marks the snapshot under which a dsh came up, once that dsh has stayed up. Returns the stop. */
export function markGoodSnapshots(dsh: Dsh): () => void {
  const { core, links, editor, snapshots } = dsh
  const timers = new Map<string, NodeJS.Timeout>()
  const warn = (error: unknown): void => core.log.warn({ err: error }, 'could not mark a snapshot as good')

  const beginTrial = (report: PluginReport): NodeJS.Timeout => {
    const candidate = editor.inTurn(() => snapshotAtStart(dsh, report)).catch(warn)
    const mark = async (): Promise<void> => {
      const snapshot = await candidate
      if (!snapshot) return
      snapshots.parts.store.markGood(snapshot, path.basename(report.profile))
      core.events.changed('backups')
    }
    const remaining = report.since + core.settings.current.backups.goodAfterSeconds * 1000 - Date.now()
    return setTimeout(() => void editor.inTurn(mark).catch(warn), Math.max(0, remaining)).unref()
  }

  const follow = (reports: readonly PluginReport[]): void => {
    const running = new Map(reports.map((report) => [`${report.pid} ${report.since}`, report]))
    for (const [run, timer] of timers) {
      if (running.has(run)) continue
      clearTimeout(timer)
      timers.delete(run)
    }
    for (const [run, report] of running) if (!timers.has(run)) timers.set(run, beginTrial(report))
  }

  const unsubscribe = links.onChange(() => follow(links.reports))
  return () => {
    unsubscribe()
    follow([])
  }
}

/** A running dsh ignores a bad edit, so it vouches only for files that are older than its start. */
async function snapshotAtStart({ homes, snapshots }: Dsh, report: PluginReport): Promise<Snapshot | undefined> {
  const draft = new Draft(homes.find(report.dshHome).path)
  const profile = path.basename(report.profile)
  const editedSince = configFiles(draft.home)
    .filter((file) => (profileOf(file) ?? profile) === profile)
    .some((file) => (statSync(draft.path(file), { throwIfNoEntry: false })?.mtimeMs ?? 0) > report.since)
  if (editedSince) return undefined
  // A plugin that was added to a running dsh reports in although that dsh might not start again.
  const { wouldStart } = await import('../doctor/home.ts')
  return wouldStart(draft, profile) ? snapshots.takeIfChanged(draft) : undefined
}

/** Of one profile, or the newest of the home. */
export function lastKnownGood({ snapshots }: Dsh, home: string, profile?: string): Snapshot | undefined {
  return snapshots.parts.store
    .list(home)
    .find(({ goodFor }) => (profile === undefined ? goodFor.length > 0 : goodFor.includes(profile)))
}
