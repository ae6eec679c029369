// The half of the plugin that runs in dsh's page.
import { useSyncExternalStore } from 'react'
import { Card } from './card.tsx'
import { contained, fillSlot } from './contain.tsx'
import { watchDrafts } from './drafts.ts'
import { CARD_SLOT, hostCaller, MODES_SLOT, type PageContext, type PageScope, type RenderSlot } from './dsh-page.ts'
import { wordsFor } from './words.ts'

interface SectionProps {
  renderSlot?: RenderSlot
}

const withoutSlots: RenderSlot = (_slot, _props, options) => options?.fallback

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
    children: { [CARD_SLOT]: { kind: 'list', scope: 'root' }, [MODES_SLOT]: { kind: 'single', scope: 'root' } },
  }
  fillSlot(scope, page, function Section({ renderSlot = withoutSlots }: SectionProps) {
    const words = wordsFor(useSyncExternalStore(follow, language))
    return <Card callHost={callHost} words={words} renderSlot={renderSlot} />
  })
}
