import { isMap, isNode, isSeq, parseDocument, type Document, type Node, type YAMLSeq } from 'yaml'
import { lineAt } from './parse.ts'

/** Keys and indexes from the top of a patch file down to a value. */
export type Place = (string | number)[]

const BYTE_ORDER_MARK = '\xef\xbb\xbf'

/**
 * A patch file as positions. One character stands for one byte, so whatever is not spliced comes back exactly,
 * even a comment in another encoding.
 */
export class PatchText {
  /** Without the byte-order mark. */
  readonly text: string
  readonly lineEnd: string
  readonly #mark: string
  readonly #document: Document

  constructor(bytes: Buffer) {
    const whole = bytes.toString('latin1')
    this.#mark = whole.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : ''
    this.text = whole.slice(this.#mark.length)
    this.lineEnd = /\r\n|\r|\n/.exec(this.text)?.[0] ?? '\n'
    this.#document = parseDocument(this.text.replaceAll(/\r(?!\n)/g, '\n'), { keepSourceTokens: true })
  }

  node(place: Place): Node | undefined {
    const node: unknown = place.length === 0 ? this.#document.contents : this.#document.getIn(place, true)
    return isNode(node) ? node : undefined
  }

  list(place: Place): YAMLSeq | undefined {
    const node = this.node(place)
    return isSeq(node) ? node : undefined
  }

  line(place: Place): number {
    return lineAt(this.text, this.node(place)?.range?.[0] ?? 0)
  }

  lineStart(offset: number): number {
    const before = this.text.slice(0, offset)
    return Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1
  }

  /** Where the line's break begins, or the end of the text. */
  lineStop(offset: number): number {
    const found = this.text.slice(offset).search(/[\r\n]/)
    return found < 0 ? this.text.length : offset + found
  }

  /** The file with a stretch replaced by `inserted`, whose lines get the file's own ending. */
  splice(start: number, end: number, inserted = ''): Buffer {
    return Buffer.concat([
      Buffer.from(this.#mark + this.text.slice(0, start), 'latin1'),
      Buffer.from(inserted.replaceAll('\n', this.lineEnd)),
      Buffer.from(this.text.slice(end), 'latin1'),
    ])
  }

  /** Just past a node's last value. Its own range may take in the comments that follow. */
  end(node: unknown): number {
    if (isSeq(node) && !node.flow) return this.end(node.items.at(-1))
    if (isMap(node) && !node.flow) return this.end(node.items.at(-1)?.value ?? node.items.at(-1)?.key)
    const [start = 0, stop = 0] = (node as Node).range ?? []
    return start + this.text.slice(start, stop).replace(/(\r\n|\r|\n)$/, '').length
  }
}

/** Where the `-` or `,` before a list's item stands. */
export function separatorBefore(list: YAMLSeq, index: number): number | undefined {
  const source = list.srcToken
  if (source?.type !== 'block-seq' && source?.type !== 'flow-collection') return undefined
  return source.items[index]?.start.find(({ type }) => type === 'seq-item-ind' || type === 'comma')?.offset
}
