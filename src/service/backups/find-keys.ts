// Finds keys in configuration by their name or their shape. It works on text, since the file may not parse.

export interface FoundKey {
  start: number
  end: number
  /** What the file calls it, to tell the user which key is meant. */
  name: string
}

const KEY_NAME = /(keys?|tokens?|secrets?|passw(or)?d|passphrase|pwd|credentials?|auth|authorization|cookie)[_-]?\d*$/i
/** Names that leave no doubt. Under the others, such as a bare `key`, only a value with digits counts. */
const SURE_NAME = /api[_-]?key|secret|pass|pwd|authorization|cookie|(access|auth|bearer|bot|refresh)[_-]?token/i
/** Versions, numbers, switches, variables, paths and addresses. */
const NOT_A_KEY =
  /^([\^~]?\d{1,7}(\.\d+)*(-[a-z]+\.?\d*)?|true|false|null|[A-Z][A-Z\d]*(_[A-Z\d]+)+|\$\{?\w+\}?|~?\/[\w/.-]*\.\w+|\w+:\/\/.*)$/

const NAMED = /(?<![\w.-])([\w.-]{1,80})["']?[ \t]{0,40}(?::|=|\xef\xbc\x9a)[ \t]*/g
const VALUE =
  /(?:(?:&[\w-]+|!!str)[ \t]+)?(?:"((?:[^"\\\r\n]|\\.)*)|'((?:[^'\r\n]|'')*)|([^\s#"'!*|>[{][^\r\n]{0,4095}?)(?=[ \t]+[#}\]]|,[ \t]|,[\w"'-]+:|&\w+=|[,}\]]*[ \t]*(?:$|[ \t]#)))/dmy
const SHAPES = [
  /(?<![\w-])((?:sk|pk|ak|rk|tvly|pplx|nvapi|glpat|xai|xox[a-z]|gh[pousr]|github_pat|gsk|hf|npm)[-_](?=[\w-]{0,200}[\dA-Z])[\w.-]{12,})/dg,
  /(?<![\w-])(sk-[\w.-]{16,}|eyJ[\w-]{8,}\.[\w.-]{16,}|AIza[\w-]{30,}|AKIA[A-Z\d]{16})/dg,
  /\bBearer[ \t]+([\w.~+/=-]{12,})/dg,
  /:\/\/[^\s/:@"']{0,200}:([^\s/@"']+)@/dg,
  /[?&][\w-]{0,40}(?:key|token|secret|password)=([^\s&"'#]{6,})/dgi,
  /--[\w-]{0,40}(?:key|token|secret|password)["']?(?:,[ \t]*|[ \t]*\r?\n[ \t]*-[ \t]+|[ \t]+)["']?([^\s"',\]-][^\s"',\]]{7,})/dgi,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----([^-]+)/dg,
]
const WORD = /[\w.~+/=-]{8,}/g

export interface KeyHints {
  /** Manifests and lockfiles are full of hashes and of packages called `js-tokens`, so only shapes count there. */
  shapesOnly?: boolean
  isKnown?: (word: string) => boolean
}

/** In order, and never overlapping. */
export function findKeys(text: string, { shapesOnly, isKnown }: KeyHints = {}): FoundKey[] {
  const found: FoundKey[] = shapesOnly ? [] : namedKeys(text)
  const add = (start: number, end: number): number => found.push({ start, end, name: nameBefore(text, start) })
  for (const shape of SHAPES) for (const match of text.matchAll(shape)) add(...match.indices![1]!)
  for (const { 0: word, index } of !shapesOnly || isKnown ? text.matchAll(WORD) : []) {
    if ((!shapesOnly && looksRandom(word)) || isKnown?.(word)) add(index, index + word.length)
  }
  const merged: FoundKey[] = []
  for (const key of found.sort((one, other) => one.start - other.start)) {
    const last = merged.at(-1)
    if (last && key.start < last.end) last.end = Math.max(last.end, key.end)
    else merged.push(key)
  }
  return merged
}

export function replaceKeys(text: string, keys: FoundKey[], replacement: (key: FoundKey) => string): string {
  const parts = keys.map((key, index) => text.slice(keys[index - 1]?.end ?? 0, key.start) + replacement(key))
  return parts.join('') + text.slice(keys.at(-1)?.end ?? 0)
}

export function withKeysHidden(text: string): string {
  return replaceKeys(text, findKeys(text), () => '[key hidden]')
}

function namedKeys(text: string): FoundKey[] {
  const found: FoundKey[] = []
  for (const { 0: whole, 1: name = '', index } of text.matchAll(NAMED)) {
    if (!KEY_NAME.test(name)) continue
    for (const offset of valueOffsets(text, index, index + whole.length)) {
      VALUE.lastIndex = offset
      const [start = 0, end = 0] = VALUE.exec(text)?.indices?.slice(1).find(Boolean) ?? []
      if (isKeyValue(name, text.slice(start, end))) found.push({ start, end, name })
    }
  }
  return found
}

/** A value stands after its name, in an expression or in brackets there, or on the deeper lines below. */
function valueOffsets(text: string, nameStart: number, valueStart: number): number[] {
  const rest = text.slice(valueStart, valueStart + 20_000)
  const expression = /^!!js[ \t]+["']?(.*)/d.exec(rest)
  if (expression) {
    const literals = [...expression[1]!.matchAll(/'[^']+'|"[^"]+"/g)]
    return literals.map(({ index }) => valueStart + expression.indices![1]![0] + index)
  }
  const brackets = /^\[[^\]]*/.exec(rest)?.[0]
  if (brackets) return [...brackets.matchAll(/[[,]\s*/g)].map((match) => valueStart + match.index + match[0].length)
  if (!/^([|>][+-]?)?[ \t]*(#.*)?[\r\n]/.test(rest)) return [valueStart]
  const column = nameStart - text.lastIndexOf('\n', nameStart) - 1
  const offsets: number[] = []
  for (const { 0: lead, 1: indent = '', 2: dash, index } of rest.matchAll(/[\r\n]( *)(- +)?(?=[^\s#])/g)) {
    const isMapping = /^["']?[\w.-]+["']?:(\s|$)/.test(rest.slice(index + lead.length, index + lead.length + 100))
    if (isMapping || indent.length + (dash ? 1 : 0) <= column) break
    offsets.push(valueStart + index + lead.length)
  }
  return offsets
}

function isKeyValue(name: string, value: string): boolean {
  if (value.length < 4 || value.startsWith('[key hidden')) return false
  if (/pass|pwd/i.test(name) && /^\d+$/.test(value)) return true
  if (NOT_A_KEY.test(value)) return false
  return SURE_NAME.test(name) || value.length >= 16 || (value.length >= 8 && /\d/.test(value))
}

/** No model, package or word runs to this many letters and digits without a break. */
function looksRandom(word: string): boolean {
  return (
    !word.includes('/') && word.split(/[^a-z\d]/i).some((run) => run.length >= 24 && /\d/.test(run) && /\D/.test(run))
  )
}

function nameBefore(text: string, offset: number): string {
  const line =
    text
      .slice(Math.max(0, offset - 120), offset)
      .split(/[\r\n]/)
      .at(-1) ?? ''
  return [...line.matchAll(/(?<![\w-])([a-z][\w-]{0,30})["']?(?::[ \t]|=)/gi)].at(-1)?.[1] ?? 'key'
}
