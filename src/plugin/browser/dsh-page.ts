// The parts of dsh's page that the browser half touches.
import type { ReactNode } from 'react'
import { PAGE_CHANNEL, type PageCalls } from '../../shared/plugin-page.ts'

/** A list slot in the card, for rows from other plugins. */
export const CARD_SLOT = 'dsh-companion.card'
/** Takes the place of the card's modes, in a profile where they do nothing. */
export const MODES_SLOT = 'dsh-companion.modes'

export type RenderSlot = (slot: string, props: object, options?: { fallback: ReactNode }) => ReactNode

type Reply = { ok: true; value: unknown } | { ok: false; error: { message: string } }

export interface PageServices {
  slots: {
    inject(slot: string, register: () => unknown): unknown
    register(options: { name: string } & Record<string, unknown>, component: (props: never) => ReactNode): unknown
  }
  connection: { rpc: { call(channel: string, name: string, input: unknown): Promise<Reply> } }
  locale: { getSnapshot(): { active: string }; subscribe(listener: () => void): () => void }
  conversation: { draftImages?(ids: string[]): { id: string; file: File }[] }
}

export interface PageContext {
  get<Name extends keyof PageServices>(name: Name): PageServices[Name] | undefined
  effect(setUp: () => () => void): unknown
  inject<Name extends keyof PageServices>(names: Name[], start: (scope: PageScope<Name>) => void): unknown
}

export type PageScope<Name extends keyof PageServices> = PageContext & Pick<PageServices, Name>

export type CallHost = <Name extends keyof PageCalls>(
  name: Name,
  input: PageCalls[Name]['input'],
) => Promise<PageCalls[Name]['output']>

export function hostCaller({ connection }: PageScope<'connection'>): CallHost {
  return async (name, input) => {
    const reply = await connection.rpc.call(PAGE_CHANNEL, name, input)
    if (!reply.ok) throw new Error(reply.error.message)
    return reply.value as never
  }
}
