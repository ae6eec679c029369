import { randomUUID } from 'node:crypto'
import type { AssistantEvent, Media, SidecarEvent } from '../../../shared/api/hyper-protocol.ts'
import type { Session } from './dsh.ts'
import { MODEL } from './model.ts'

type Event<Type> = Extract<SidecarEvent, { type: Type }>
type Channel = Event<'delta'>['channel']

const BLOCKS = { reasoning: { index: 0, type: 'reasoning' }, content: { index: 1, type: 'text' } } as const
const CHANNELS = ['reasoning', 'content'] as const

interface OpenCall {
  theirId: string
  callId: string
  seq: number
}

/** One model call and the tools that it asked for, written as a step of dsh's. */
export class Step {
  /** The model has finished; tools may still run. */
  answered = false
  readonly #session: Session
  readonly #at: { turn: number; step: number }
  readonly #drafts = new Map<Channel, { text: string; seqs: number[] }>()
  readonly #openCalls: OpenCall[] = []
  #callCount = 0

  constructor(session: Session, turn: number, step: number) {
    this.#session = session
    this.#at = { turn, step }
    session.append('step/start', this.#at)
  }

  get awaitsTools(): boolean {
    return this.#openCalls.length > 0
  }

  stream({ channel, text, reset, content_only }: Event<'delta'>): void {
    if (reset) {
      for (const withdrawn of content_only ? (['content'] as const) : CHANNELS) {
        // dsh's page empties a block that is started again.
        if (this.#drafts.delete(withdrawn)) this.#startBlock(withdrawn)
      }
    }
    if (!text) return
    const { index, type } = BLOCKS[channel]
    const draft = this.#drafts.get(channel) ?? { text: '', seqs: [this.#startBlock(channel)] }
    draft.text += text
    draft.seqs.push(this.#chunk({ type: `${type}-delta`, index, text }))
    this.#drafts.set(channel, draft)
  }

  answer(event: AssistantEvent): void {
    const texts = { reasoning: event.reasoning, content: withMedia(event.content, event.media) }
    const calls = event.tool_calls.map(({ id, function: { name, arguments: input } }) => ({
      theirId: id,
      block: { type: 'tool-call', id: this.#newCallId(), name, arguments: input || '{}' },
    }))
    const blocks = [
      ...CHANNELS.filter((channel) => texts[channel]).map((channel) => ({
        index: BLOCKS[channel].index,
        block: { type: BLOCKS[channel].type, text: texts[channel] },
      })),
      ...calls.map(({ block }, position) => ({ index: CHANNELS.length + position, block })),
    ]
    const seqs = CHANNELS.flatMap((channel) => (texts[channel] && this.#drafts.get(channel)?.seqs) || [])
    for (const ended of blocks) seqs.push(this.#chunk({ type: 'block-end', ...ended }))
    const usage = usageOf(event)
    if (usage) seqs.push(this.#chunk({ type: 'usage', usage }))
    seqs.push(this.#chunk({ type: 'finish', reason: { kind: calls.length > 0 ? 'tool-calls' : 'stop' } }))
    const content = blocks.map(({ block }) => block)
    this.#writeMessage(content, seqs, usage && { usage })
    for (const { theirId, block } of calls) this.#openCalls.push({ theirId, ...this.#writeCall(block) })
  }

  toolResult({ tool_call_id, name, output, media }: Event<'tool'>): void {
    const position = this.#openCalls.findIndex(({ theirId }) => theirId === tool_call_id)
    const [asked] = position < 0 ? [] : this.#openCalls.splice(position, 1)
    // A search that the model's own server ran comes as a result with no call.
    const call = asked ?? this.#writeCall({ id: this.#newCallId(), name, arguments: '{}' })
    this.#writeResult(call, withMedia(output, media), false)
  }

  /** Keeps what was streamed so far, and leaves no call without a result. */
  close(): void {
    if (!this.answered && this.#drafts.size > 0) {
      const drafts = CHANNELS.flatMap((channel) => {
        const draft = this.#drafts.get(channel)
        return draft ? [{ block: { type: BLOCKS[channel].type, text: draft.text }, seqs: draft.seqs }] : []
      })
      const content = drafts.map(({ block }) => block)
      const seqs = drafts.flatMap((draft) => draft.seqs)
      this.#writeMessage(content, seqs, { interrupted: true })
    }
    for (const call of this.#openCalls) this.#writeResult(call, 'hyper gave no result for this call.', true)
    this.#session.append('step/end', this.#at)
  }

  /** Some models number their calls anew in each reply, and dsh needs ids that no other call has. */
  #newCallId(): string {
    return `hyper-${this.#at.turn}-${this.#at.step}-${++this.#callCount}`
  }

  #startBlock(channel: Channel): number {
    return this.#chunk({ type: 'block-start', index: BLOCKS[channel].index, blockType: BLOCKS[channel].type })
  }

  #chunk(chunk: object): number {
    return this.#session.append('assistant/chunk', { ...this.#at, chunk }).seq
  }

  #writeMessage(content: object[], seqs: number[], extra?: object): void {
    this.answered = true
    const message = { id: randomUUID(), role: 'assistant', content, source: { kind: 'model', ...MODEL } }
    const sourceEventSeqs = seqs.toSorted((a, b) => a - b)
    this.#session.append(
      'assistant/message',
      { ...this.#at, message, ...extra },
      { surfaceOp: 'append', sourceEventSeqs },
    )
  }

  #writeCall(call: { id: string; name: string; arguments: string }): Omit<OpenCall, 'theirId'> {
    const data = { ...this.#at, callId: call.id, name: call.name, arguments: call.arguments }
    return { callId: call.id, seq: this.#session.append('tool/call', data).seq }
  }

  #writeResult({ callId, seq }: Omit<OpenCall, 'theirId'>, text: string, isError: boolean): void {
    const result = { type: 'tool-result', toolCallId: callId, content: [{ type: 'text', text }], isError }
    const message = { id: randomUUID(), role: 'user', content: [result], source: { kind: 'tool', callId } }
    this.#session.append('tool/result', { ...this.#at, message }, { surfaceOp: 'append', sourceEventSeqs: [seq] })
  }
}

/** hyper counts cached tokens as part of the prompt; dsh counts them apart. */
function usageOf({ prompt_tokens, completion_tokens, cached_tokens }: AssistantEvent): object | undefined {
  if (prompt_tokens + completion_tokens === 0) return undefined
  const cacheReadTokens = Math.min(cached_tokens, prompt_tokens)
  return { inputTokens: prompt_tokens - cacheReadTokens, outputTokens: completion_tokens, cacheReadTokens }
}

/** Media are named, not opened: their paths come from a model. */
function withMedia(text: string, media: Media[]): string {
  const names = media.map(({ kind, url }) => (url.startsWith('data:') ? `[${kind}]` : `[${kind}: ${url}]`))
  return [text, ...names].filter(Boolean).join('\n')
}
