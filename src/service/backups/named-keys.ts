// Finds the values that stand under a key's name. It is no YAML parser, since comments and broken files count too.
import { isKeyName, isKeyValue, isPlainName, looksLikeKey } from './key-names.ts'

export interface FoundKey {
  start: number
  end: number
  /** What the file calls it, to tell the user which key is meant. */
  name: string
}

/** All that belongs to one name: the rest of its line, its brackets and the deeper lines below. */
interface Scope {
  name: string
  column: number
  depth: number
  inComment: boolean
  /** `values`: whole values count. `words`: only what looks like a key. `literals`: only a `!!js` expression's strings. */
  counts: 'values' | 'words' | 'literals'
}

// The text has one character for each byte.
const bytesOf = (text: string): string => Buffer.from(text).toString('latin1')
/** Also in GBK. */
const CHINESE_NAME = `${bytesOf('密钥|秘钥|密码|令牌')}|\xc3\xdc\xd4\xbf|\xc3\xd8\xd4\xbf|\xc3\xdc\xc2\xeb|\xc1\xee\xc5\xc6`
const INDENT = String.raw`(?:[ \t#]|[-?:](?=[ \t])|\/\/(?=[ \t]))`
const TOKEN = new RegExp(
  [
    String.raw`(?<lead>[\r\n]${INDENT}{0,400}|^${INDENT}{1,400})`,
    String.raw`(?<address>[\w+]{1,20}:\/\/[^\s"',\]}]*)`,
    String.raw`["']?(?<name>[\w.-]{1,80})\\?["']?(?:[ \t]|${bytesOf('\u3000')}){0,40}(?:[:=]|${bytesOf('：')}|\xa3\xba|\r?\n *:(?= ))`,
    `(?<chinese>${CHINESE_NAME})`,
    String.raw`(?<property>&[\w-]+|![!\w]+(?=[ \t]+[^\s#])|!!\w+|[|>][\d+-]{0,2}(?=\s))`,
    String.raw`(?<sign>[[\]{},#])`,
    String.raw`[^\s"'\x60,:;?#()[\]{}\\\x80-\xff]+|["'(\x80-\xff]`,
  ].join('|'),
  'g',
)
const QUOTED = /(?<=\\)"([^\\\r\n]*)|"((?:[^"\\\r\n]|\\.){0,8192})"?|'((?:[^'\r\n]|''){0,8192})'?/dy
/** Ends where a comment, the next item of a list or query, or the quotes around all of it do. */
const PLAIN =
  /((?:[^ \t\r\n,&"'\]}]|[ \t]{1,40}(?![\s#\]}])|,(?!\s|$|["']?[\w-]{1,80}["']?:)|&(?!\w{1,80}=)|["'\]}](?![\s,\]}]|$)){1,8192})/dy

export function namedKeys(text: string): FoundKey[] {
  const anchors = new Map(text.match(/&[\w-]+/g)?.map((anchor) => [anchor, '']))
  const found = new Scan(text, anchors).run()
  // An anchor is known to hold a key only once its alias has been seen.
  return [...anchors.values()].some(Boolean) ? new Scan(text, anchors).run() : found
}

class Scan {
  readonly #text: string
  /** Each with the name of the key that refers to it, if one does. */
  readonly #anchors: Map<string, string>
  readonly #found: FoundKey[] = []
  readonly #scopes: Scope[] = []
  #line = { start: 0, column: 0 }
  #inComment = false
  #depth = 0
  /** The name inside a scope whose value is being read. */
  #field?: string
  /** What the last `name:` said, for lists of names and values. */
  #label = ''

  constructor(text: string, anchors: Map<string, string>) {
    this.#text = text
    this.#anchors = anchors
  }

  run(): FoundKey[] {
    TOKEN.lastIndex = 0
    for (let match; (match = TOKEN.exec(this.#text));) {
      const { 0: token, index } = match
      const { lead, address, name, chinese, property, sign } = match.groups!
      if (lead !== undefined) this.#beginLine(lead, index)
      else if (name) this.#readName(name, token, index)
      else if (chinese) this.#open('key', this.#line.column, 'words')
      else if (property) this.#readProperty(property)
      else if (sign) this.#readSign(sign, index)
      else if (!address) this.#readValue(token, index)
    }
    return this.#found
  }

  #beginLine(lead: string, index: number): void {
    const start = index + Number(/^[\r\n]/.test(lead))
    const column = index + lead.length - start
    const isComment = /[#/]/.test(lead)
    this.#line = { start, column }
    this.#inComment = isComment
    this.#field = undefined
    if (/[\r\n]/.test(this.#text.charAt(start + column)) || lead.includes(':')) return
    this.#closeWhile(
      (scope) =>
        (scope.inComment && !isComment) ||
        (scope.inComment === isComment && scope.depth === this.#depth && column <= scope.column),
    )
  }

  #readName(name: string, token: string, index: number): void {
    const after = this.#text.slice(TOKEN.lastIndex, TOKEN.lastIndex + 100)
    const isField = /^([\w.-]+|"[^"]+"|'[^']+')\s*:$/.test(token) && /^([\s"'[{]|$)/.test(after)
    // A key may itself hold a colon or end in `=`.
    if (!isField && this.#expectsValue) return this.#readValue(token, index)
    if (name === 'name' || name === 'key') this.#label = /^[ "']*([\w.-]*)/.exec(after)![1]!
    const meant = name === 'value' && isKeyName(this.#label) ? this.#label : name
    if (isKeyName(meant)) this.#open(meant, index - this.#line.start, 'values')
    else if (isField) this.#field = name
    else this.#readValue(name, index + token.indexOf(name))
  }

  get #expectsValue(): boolean {
    const scope = this.#scopes.at(-1)
    return scope?.counts === 'values' && this.#field === undefined && this.#inComment === scope.inComment
  }

  #readProperty(property: string): void {
    const [scope, aliasedBy] = [this.#scopes.at(-1), this.#anchors.get(property)]
    if (aliasedBy) this.#open(aliasedBy, this.#line.column, 'values')
    else if (scope && property === '!!js' && this.#field === undefined) scope.counts = 'literals'
  }

  #readSign(sign: string, index: number): void {
    if (sign === '#') this.#inComment = true
    else if (sign === '[' || sign === '{') this.#depth++
    else if (sign === ']' || sign === '}') {
      this.#depth--
      this.#closeWhile(({ depth }) => depth > this.#depth)
    } else if (sign === ',' && /^,\s*["']?[\w.-]+["']?\s*:/.test(this.#text.slice(index, index + 200))) {
      this.#closeWhile(({ depth }) => depth === this.#depth)
    }
  }

  #readValue(token: string, index: number): void {
    const scope = this.#scopes.at(-1)
    if (!scope) {
      if (this.#inComment && isKeyName(token)) this.#open('key', Infinity, 'words')
      return
    }
    const { name, counts } = scope
    const [anchor, end] = [token.replace(/^\*/, '&'), index + token.length]
    if (this.#anchors.has(anchor)) this.#anchors.set(anchor, name)
    else if (this.#expectsValue) this.#readWholeValue(name, index)
    else if (counts === 'literals') {
      const isLiteral = /^["'`]["'`\\]$/.test(this.#text.charAt(index - 1) + this.#text.charAt(end))
      if (isLiteral && token.length >= 8 && isKeyValue(name, token)) this.#found.push({ start: index, end, name })
    } else if (!isPlainName(this.#field ?? '') && looksLikeKey(token)) this.#found.push({ start: index, end, name })
  }

  #readWholeValue(name: string, index: number): void {
    const form = /["']/.test(this.#text.charAt(index)) ? QUOTED : PLAIN
    form.lastIndex = index
    const [start, end] = form.exec(this.#text)?.indices?.slice(1).find(Boolean) ?? []
    if (start === undefined || end === undefined) return
    const value = this.#text.slice(start, end)
    if (isKeyValue(name, value)) this.#found.push({ start, end, name })
    else if (value.includes(' ')) return void (this.#field = '') // Its words are looked at one by one.
    TOKEN.lastIndex = form.lastIndex
    // The name stood inside a string or a query, which ends here.
    if (form === PLAIN && /["'&]/.test(this.#text.charAt(end))) this.#scopes.pop()
  }

  #open(name: string, column: number, counts: Scope['counts']): void {
    this.#scopes.push({ name, column, counts, depth: this.#depth, inComment: this.#inComment })
    this.#field = undefined
  }

  #closeWhile(isOver: (scope: Scope) => boolean): void {
    while (this.#scopes.length > 0 && isOver(this.#scopes.at(-1)!)) this.#scopes.pop()
  }
}
