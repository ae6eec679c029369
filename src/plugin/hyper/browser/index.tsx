// The half of the hyper plugin that runs in dsh's page.
import { useSyncExternalStore } from 'react'
import { contained, fillSlot } from '../../browser/contain.tsx'
import { CARD_SLOT, MODES_SLOT } from '../../browser/dsh-page.ts'
import { ThemeChoice, type ThemeScope } from './choice.ts'
import { savedSettings } from './settings.ts'
import { TextOnlyRow } from './text-only-row.tsx'
import { ThemeRow } from './theme-row.tsx'
import { wordsFor, type Words } from './words.ts'

/** Our card, and dsh's General page for a home that has no card because it is not connected. */
const THEME_SLOTS = [CARD_SLOT, 'settings.general.item']

export function apply(ctx: { inject(services: string[], start: (scope: ThemeScope) => void): unknown }): void {
  ctx.inject(['theme', 'slots', 'connection', 'locale'], contained(offerChoices))
}

function offerChoices(scope: ThemeScope): void {
  const settings = savedSettings(scope)
  const choice = new ThemeChoice(scope, settings)
  const language = (): string => scope.locale.getSnapshot().active
  const follow = (listener: () => void): (() => void) => scope.locale.subscribe(listener)
  const useWords = (): Words => wordsFor(useSyncExternalStore(follow, language))
  for (const name of THEME_SLOTS) {
    fillSlot(scope, { name, id: 'hyper-theme', order: 11 }, function Theme() {
      return <ThemeRow choice={choice} words={useWords()} />
    })
  }
  // The modes act on dsh's own loop, which is off here.
  fillSlot(scope, { name: MODES_SLOT }, function TextOnly({ running }: { running: boolean }) {
    return <TextOnlyRow settings={settings} words={useWords()} running={running} />
  })
}
