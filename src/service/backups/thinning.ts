import type { Snapshot } from '../../shared/api/backups.ts'

const HOUR = 3_600_000
const DAY = 24 * HOUR
const ALWAYS_KEPT = 20

/** From this age on, one snapshot is kept for each period. Younger ones all stay. */
const SPACING = [
  { age: 90 * DAY, period: 30 * DAY },
  { age: 7 * DAY, period: DAY },
  { age: DAY, period: HOUR },
]

/** The snapshots of one home that can go; they are given newest first. */
export function thinnedAway(snapshots: Snapshot[], now: number): Snapshot[] {
  const covered = new Set<string>()
  return snapshots.filter(({ at, reason, lastKnownGood }, index) => {
    const period = SPACING.find(({ age }) => now - at >= age)?.period
    if (!period) return false
    const slot = `${period}:${Math.floor(at / period)}`
    const spare = covered.has(slot)
    covered.add(slot)
    // The oldest shows the home as it was before we touched it.
    return spare && index >= ALWAYS_KEPT && index < snapshots.length - 1 && reason !== 'manual' && !lastKnownGood
  })
}
