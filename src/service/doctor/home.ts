import { Composer } from '../dsh/composition.ts'
import type { Draft } from '../dsh/draft.ts'

export function wouldStart(draft: Draft, profile: string): boolean {
  const composer = new Composer(draft)
  return composer.homeErrors.length === 0 && composer.all.some((one) => one.profile === profile && !one.errors[0])
}
