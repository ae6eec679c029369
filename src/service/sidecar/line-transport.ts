// vscode-jsonrpc frames messages with length headers; hyper writes one message a line.
import type { Readable, Writable } from 'node:stream'
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  Disposable,
  Message,
  type DataCallback,
} from 'vscode-jsonrpc/node'

const MAX_LINE_CHARACTERS = 64_000_000

/** Sent by the reader itself, so that it takes its turn behind the messages that came before. */
export const END_OF_OUTPUT = '$/ended'

export class LineReader extends AbstractMessageReader {
  readonly #output: Readable
  #deliver: DataCallback | undefined
  #pending = ''

  constructor(output: Readable) {
    super()
    this.#output = output
  }

  listen(deliver: DataCallback): Disposable {
    this.#deliver = deliver
    // Not readline, which also splits at U+2028; hyper leaves that unescaped in strings.
    this.#output.setEncoding('utf8').on('data', (chunk: string) => {
      if (!this.#deliver) return
      const lines = chunk.split('\n')
      lines[0] = this.#pending + lines[0]
      this.#pending = lines.pop() ?? ''
      for (const line of lines) if (line.trim()) this.#take(line)
      if (this.#pending.length > MAX_LINE_CHARACTERS) this.end(`wrote a line of over ${MAX_LINE_CHARACTERS / 1e6} MB`)
    })
    return Disposable.create(() => (this.#deliver = undefined))
  }

  /** `why` completes "hyper …". Nothing is delivered after it. */
  end(why: string): void {
    this.#deliver?.({ jsonrpc: '2.0', method: END_OF_OUTPUT, params: { why } } as Message)
    this.#deliver = undefined
    this.#pending = ''
  }

  #take(line: string): void {
    const message = parseMessage(line)
    // The line may have been a reply or the end of a turn, so nothing after it can be trusted.
    if (message) this.#deliver?.(message)
    else this.end(`wrote a line that is not JSON-RPC: ${JSON.stringify(line.slice(0, 120))}`)
  }
}

export class LineWriter extends AbstractMessageWriter {
  readonly #input: Writable

  constructor(input: Writable) {
    super()
    // A broken pipe means that the process is gone, which its exit reports with the cause.
    this.#input = input.on('error', () => {})
  }

  write(message: Message): Promise<void> {
    this.#input.write(`${JSON.stringify(message)}\n`)
    return Promise.resolve()
  }

  end(): void {
    this.#input.end()
  }
}

function parseMessage(line: string): Message | undefined {
  try {
    const message = JSON.parse(line) as Message
    return Message.isNotification(message) || Message.isResponse(message) ? message : undefined
  } catch {
    return undefined
  }
}
