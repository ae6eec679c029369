import type { SnapshotReason } from '../../shared/api/backups.ts'
import { hasCode } from '../../shared/errors.ts'
import type { Snapshots } from '../backups/snapshots.ts'
import type { Core } from '../core/index.ts'
import { Draft } from './draft.ts'
import { runJob } from './job.ts'

const ATTEMPTS = 5

export type Plan<Result> = (draft: Draft) => Result | Promise<Result>

export interface Changed<Result> {
  result: Result
  draft: Draft
  /** The snapshot of the state before; absent when there was nothing to change. */
  snapshot?: string
}

/** The only way in which we write to a dsh home: one change at a time, each after a snapshot. */
export class HomeEditor {
  readonly #core: Core
  readonly #snapshots: Snapshots
  #last: Promise<unknown> = Promise.resolve()

  constructor(core: Core, snapshots: Snapshots) {
    this.#core = core
    this.#snapshots = snapshots
  }

  /** Runs `work` while no change of ours is under way. */
  inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const turn = this.#last.then(work)
    this.#last = turn.catch(() => {})
    return turn
  }

  /** `plan` runs again on the new content if the user saves one of the files meanwhile. */
  change<Result>(home: string, reason: SnapshotReason, plan: Plan<Result>): Promise<Changed<Result>> {
    return this.inTurn(async () => {
      for (let attempt = 1; ; attempt++) {
        const draft = new Draft(home)
        const result = await plan(draft)
        if (draft.edits.length === 0) return { result, draft }
        const { id } = await this.#snapshots.take(draft, reason)
        try {
          await runJob(this.#core.home, draft)
        } catch (error) {
          // A restore replaces whole files, so a second try would overwrite the user's edit.
          if (hasCode(error, 'conflict') && reason !== 'restore' && attempt < ATTEMPTS) continue
          throw error
        }
        this.#core.events.changed('dsh')
        return { result, draft, snapshot: id }
      }
    })
  }
}
