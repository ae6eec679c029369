// The half of the plugin that runs in dsh's page.
import { useSyncExternalStore, type ReactNode } from 'react'
import { Card } from './card.tsx'
import { contained, fillSlot } from './contain.tsx'
import { watchDrafts } from './drafts.ts'
import { hostCaller, type PageContext, type PageScope } from './dsh-page.ts'
import { wordsFor } from './words.ts'

/** A list slot in the card, for rows from other plugins. */
const CARD_SLOT = 'dsh-companion.card'

interface SectionProps {
  renderSlot?: (slot: string, props: object) => ReactNode
}

export function apply(ctx: PageContext): void {
  ctx.inject(['slots', 'connection', 'locale'], contained(addCard))
  ctx.inject(['slots', 'connection', 'conversation'], contained(watchDrafts))
}

/** A page of its own: dsh's list of plugin cards shows only plugins that keep their settings in dsh. */
function addCard(scope: PageScope<'slots' | 'connection' | 'locale'>): void {
  const callHost = hostCaller(scope)
  const language = (): string => scope.locale.getSnapshot().active
  const follow = (listener: () => void): (() => void) => scope.locale.subscribe(listener)
  const page = {
    name: 'settings.section',
    id: 'dsh-companion',
    order: 16,
    label: () => wordsFor(language()).nav,
    children: { [CARD_SLOT]: { kind: 'list', scope: 'root' } },
  }
  fillSlot(scope, page, function Section({ renderSlot }: SectionProps) {
    const words = wordsFor(useSyncExternalStore(follow, language))
    return (
      <Card callHost={callHost} words={words}>
        {renderSlot?.(CARD_SLOT, {})}
      </Card>
    )
  })
}
