// Reads and writes dsh's log of a conversation.
import type { Block, ImageRef, LogEvent, Message, Session } from '../dsh.ts'
import { imagesIn, replaceLeaves } from './blocks.ts'

/** The images of a conversation as they first came, also those that text has since replaced or a summary dropped. */
export interface LoggedImages {
  turn: number
  byMessage: Map<string, { turn: number; images: ImageRef[] }>
}

/** Under the user's name, dsh would take our text for a new prompt, and make a title of it. */
const OUR_SOURCE = { kind: 'plugin', plugin: 'dsh-companion' }

const indexes = new WeakMap<Session, LoggedImages & { scanned: number }>()

export function eventsOf(session: Session): readonly LogEvent[] {
  return session.events ?? session.snapshotEvents?.() ?? []
}

function messageIn({ type, data }: LogEvent): Message | undefined {
  if (type === 'user/message') return data as Message
  return type === 'tool/result' ? (data as { message?: Message }).message : undefined
}

/** Looks only at what was logged since the last call. */
export function loggedImages(session: Session): LoggedImages {
  const index = indexes.get(session) ?? { turn: 0, byMessage: new Map(), scanned: 0 }
  indexes.set(session, index)
  const events = eventsOf(session)
  for (const event of events.slice(index.scanned)) {
    if (event.type === 'turn/start') index.turn++
    const message = messageIn(event)
    if (!message?.id || index.byMessage.has(message.id)) continue
    const images = imagesIn(message.content)
    if (images.length > 0) index.byMessage.set(message.id, { turn: index.turn, images })
  }
  index.scanned = events.length
  return index
}

/**
 * Changes what models are given from now on; the chat goes on showing the original. False when this dsh keeps its
 * log in a form that we do not know. dsh checks an entry before it takes it, so a throw leaves the log whole.
 */
export function rewriteLog(session: Session, replace: (block: Block) => Block[] | undefined): boolean {
  const { events, surface } = session
  if (!events || !surface) return false
  // A copy, since each append changes the list.
  for (const seq of surface.nodes.slice()) {
    const event = events[seq]
    const message = event && messageIn(event)
    if (!message) continue
    const content = replaceLeaves(message.content, replace)
    if (content === message.content) continue
    const rewritten = { ...message, content }
    const data =
      event.type === 'user/message'
        ? { ...rewritten, source: OUR_SOURCE }
        : { ...(event.data as object), message: rewritten }
    session.append(event.type, data, { surfaceOp: { op: 'replace', start: seq, end: seq }, sourceEventSeqs: [seq] })
  }
  return true
}
