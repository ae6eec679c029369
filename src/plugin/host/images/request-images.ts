import { randomUUID } from 'node:crypto'
import type { Block, ImageRef, Message, ModelRequest, Session } from '../dsh.ts'
import { leaves, replaceLeaves, someLeaf } from './blocks.ts'
import { loggedImages, rewriteLog } from './log.ts'
import { looksLikeStandIn, parseStandIn, type StandIn } from './stand-in.ts'
import { shortId } from './transfer.ts'

/** One place in a request where an image is, or was before text replaced it. */
export interface Place {
  block: Block
  ref: ImageRef
  /** The text that the log has there; absent while it has the image. */
  logged?: StandIn
  inThisTurn: boolean
}

const marksPlace = (block: Block): boolean => block.type === 'image' || looksLikeStandIn(block)

export function mentionsImages({ content }: Message): boolean {
  return someLeaf(content, marksPlace)
}

/** The images of one model request. */
export class RequestImages {
  readonly request: ModelRequest
  readonly session: Session | undefined
  readonly places: Place[]
  readonly conversation: string
  /** Changes with each turn. */
  readonly turn: string

  constructor(request: ModelRequest, session: Session | undefined) {
    const log = session && loggedImages(session)
    this.request = request
    this.session = session
    this.conversation = request.sessionId ?? 'none'
    this.turn = String(
      log?.turn || request.messages.findLast(({ source }) => source?.kind === 'user')?.id || randomUUID(),
    )
    this.places = request.messages.filter(mentionsImages).flatMap(({ id, content }) => {
      const original = log?.byMessage.get(id ?? '')
      const inThisTurn = original !== undefined && original.turn === log?.turn
      return leaves(content).flatMap((block): Place[] => {
        if (block.type === 'image') return [{ block, ref: block.attachment, inThisTurn }]
        // Text counts as ours only where this very message once held that image.
        const logged = parseStandIn(block)
        const ref = logged && original?.images.find((image) => shortId(image) === logged.id)
        return ref ? [{ block, ref, logged, inThisTurn }] : []
      })
    })
  }

  /** The request with other blocks in these places; the same object if nothing differs. */
  with(shown: Map<Block, Block[]>): ModelRequest {
    if (shown.size === 0) return this.request
    const messages = this.request.messages.map((message) => {
      const content = replaceLeaves(message.content, (block) => shown.get(block))
      return content === message.content ? message : { ...message, content }
    })
    return { ...this.request, messages }
  }

  /** Only the loop's own requests write: a compaction that is under way relies on the log as it is. */
  writeToLog(texts: Map<Block, Block[]>): 'written' | 'skipped' | 'unknown-form' {
    if (texts.size === 0 || !this.session || this.request.purpose) return 'skipped'
    return rewriteLog(this.session, (block) => texts.get(block)) ? 'written' : 'unknown-form'
  }
}

/** The text blocks for those places whose text is not there yet. */
export function asTexts(chosen: (readonly [Place, StandIn])[]): Map<Block, Block[]> {
  const changed = chosen.filter(([{ logged }, { text }]) => text !== logged?.text)
  return new Map(changed.map(([{ block }, { text }]) => [block, [{ type: 'text', text }]]))
}
