// The calls from the plugin's browser half to its host half.
import type { VerdictCode } from './api/providers.ts'
import type { Opened } from './api/ui.ts'
import type { Mode } from './plugin.ts'

export const PAGE_CHANNEL = '/dsh-companion'

export interface CardChoices {
  served: boolean
  sharedMode: Mode
  ownMode?: Mode
  readOnPaste: boolean
}

export interface CardState extends CardChoices {
  /** `mismatch`: the service and the loaded plugin are of versions that do not understand each other. */
  service: 'running' | 'stopped' | 'mismatch'
  profile: string
  /** The ids of those that read images, in order. */
  providers: string[]
  skippedTools: string[]
}

export type CardTest =
  { code: 'ocr_only' } | { code: VerdictCode; provider: string; message: string; latencyMs: number }

export interface PageCalls {
  state: { input: object; output: CardState }
  choose: { input: { choice: keyof CardChoices; value?: string | boolean }; output: CardState }
  test: { input: object; output: CardTest }
  open: { input: object; output: Opened }
  /** `data` is base64. */
  addDraft: { input: { id: string; name: string; data: string; conversation?: string }; output: void }
  removeDraft: { input: { id: string }; output: void }
}

export type PageHandlers = {
  [Name in keyof PageCalls]: (input: PageCalls[Name]['input']) => Promise<PageCalls[Name]['output']>
}
