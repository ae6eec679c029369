// The half of the hyper plugin that runs in dsh's page.
import { useSyncExternalStore } from 'react'
import { contained, fillSlot } from '../../browser/contain.tsx'
import { ThemeChoice, type ThemeScope } from './choice.ts'
import { ThemeRow } from './theme-row.tsx'

/** Our card, and dsh's General page for a home that has no card because it is not connected. */
const SLOTS = ['dsh-companion.card', 'settings.general.item']

export function apply(ctx: { inject(services: string[], start: (scope: ThemeScope) => void): unknown }): void {
  ctx.inject(['theme', 'slots', 'connection', 'locale'], contained(offerThemes))
}

function offerThemes(scope: ThemeScope): void {
  const choice = new ThemeChoice(scope)
  const language = (): string => scope.locale.getSnapshot().active
  const follow = (listener: () => void): (() => void) => scope.locale.subscribe(listener)
  for (const name of SLOTS) {
    fillSlot(scope, { name, id: 'hyper-theme', order: 11 }, function Row() {
      return <ThemeRow choice={choice} language={useSyncExternalStore(follow, language)} />
    })
  }
}
