import { randomUUID } from 'node:crypto'
import { untrustedBlock } from '../../../shared/untrusted.ts'
import type { ImageRef } from '../../host/dsh.ts'
import type { Message, Session } from './dsh.ts'

const MAX_RECAP_CHARACTERS = 60_000

export function textOf({ content }: Message): string {
  return content.flatMap(({ type, text }) => (type === 'text' && text ? [text] : [])).join('\n')
}

export function imagesOf({ content }: Message): ImageRef[] {
  return content.flatMap(({ type, attachment }) => (type === 'image' && attachment ? [attachment] : []))
}

export function isTextOnly(message: Message): boolean {
  return imagesOf(message).length === 0
}

export function userMessage(text: string): Message {
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'user' } }
}

/** A branch made in dsh starts in a new session of hyper's, which is told what came before until it has answered. */
export function recapOf(session: Session): string {
  const { seedLength } = session.header
  if (!seedLength || session.events.slice(seedLength).some(({ type }) => type === 'assistant/message')) return ''
  const said = session.deriveMessages().flatMap((message) => {
    const text = textOf(message)
    return text ? [`${message.role}: ${text}`] : []
  })
  return untrustedBlock('the conversation so far', said.join('\n\n').slice(-MAX_RECAP_CHARACTERS))
}
