import type { Chunk } from '../dsh.ts'

/**
 * Opens an answer that has no reasoning with `note` in its place. In thinking mode DeepSeek refuses a history in
 * which a turn with tool calls lacks reasoning, and a routed answer becomes part of that history.
 */
export async function* withReasoningNote(answer: AsyncIterable<Chunk>, note: string): AsyncGenerator<Chunk> {
  let shift: number | undefined
  for await (const chunk of answer) {
    if (!('index' in chunk)) {
      yield chunk
      continue
    }
    if (shift === undefined) {
      shift = chunk.type === 'block-start' && chunk.blockType === 'reasoning' ? 0 : 1
      if (shift > 0) yield* reasoning(note)
    }
    yield { ...chunk, index: chunk.index + shift }
  }
}

function reasoning(text: string): Chunk[] {
  return [
    { type: 'block-start', index: 0, blockType: 'reasoning' },
    { type: 'reasoning-delta', index: 0, text },
    { type: 'block-end', index: 0, block: { type: 'reasoning', text } },
  ]
}
