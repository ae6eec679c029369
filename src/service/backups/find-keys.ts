// Finds keys in configuration by their name or their shape. It works on text, since the file may not parse.
import { looksLikeKey } from './key-names.ts'
import { namedKeys, type FoundKey } from './named-keys.ts'

const SHAPES = [
  /(?<![\w-])((?:sk|pk|ak|rk|tvly|pplx|nvapi|glpat|xai|xox[a-z]|gh[pousr]|github_pat|gsk|hf|npm)[-_](?=[\w-]{0,200}[\dA-Z])[\w.-]{12,})/dg,
  /(?<![\w-])(sk-[\w.-]{16,}|eyJ[\w-]{8,}\.[\w.-]{16,}|AIza[\w-]{30,}|AKIA[A-Z\d]{16})/dg,
  /\bBearer[ \t]+([\w.~+/=-]{12,})/dg,
  /:\/\/[^\s/:@"']{0,200}:([^\s/@"']+)@/dg,
  /:\/\/([^\s/:@"']{12,})@/dg,
  /#[^\r\n#]{0,80}(?<![\w/-])([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})/dg,
  /[?&][\w-]{0,40}(?:key|token|secret|password|auth|sig|signature)=([^\s&"'#]{6,})/dgi,
  /--[\w-]{0,40}(?:key|token|secret|password)["']?(?:,[ \t]*|[ \t]*\r?\n[ \t]*-[ \t]+|[ \t]+)["']?([^\s"',\]-][^\s"',\]]{7,})/dgi,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----([^-]+)/dg,
]
const WORD = /[\w.~+/=-]{8,}/g

export interface KeyHints {
  /** A manifest holds hashes. A lockfile does too, and sections under packages called `js-tokens`. */
  kind?: 'manifest' | 'lockfile'
  isKnown?: (word: string) => boolean
}

/** In order, and never overlapping. */
export function findKeys(text: string, { kind, isKnown }: KeyHints = {}): FoundKey[] {
  const found: FoundKey[] = kind === 'lockfile' ? [] : namedKeys(text)
  const named = new Set(found.map(({ start, end }) => text.slice(start, end)).filter(looksLikeKey))
  const add = (start: number, end: number): number => found.push({ start, end, name: nameBefore(text, start) })
  for (const shape of SHAPES) for (const match of text.matchAll(shape)) add(...match.indices![1]!)
  for (const { 0: word, index } of kind !== 'lockfile' || isKnown ? text.matchAll(WORD) : []) {
    if (named.has(word) || isKnown?.(word)) add(index, index + word.length)
    else if (!kind && looksRandom(word)) {
      // Of a path or an address, the rest stays readable.
      for (const { 0: part, index: at } of word.matchAll(/[^/]+/g)) {
        if (looksRandom(part)) add(index + at, index + at + part.length)
      }
    }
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
  const hidden = '[key hidden]'
  return text
    .split(hidden)
    .map((part) => replaceKeys(part, findKeys(part), () => hidden))
    .join(hidden)
}

/** No model, package or word runs to this many letters and digits without a break. */
function looksRandom(word: string): boolean {
  return word.split(/[^a-z\d]/i).some((run) => run.length >= 24 && /\d/.test(run) && /\D/.test(run))
}

function nameBefore(text: string, offset: number): string {
  const line =
    text
      .slice(Math.max(0, offset - 120), offset)
      .split(/[\r\n]/)
      .at(-1) ?? ''
  return [...line.matchAll(/(?<![\w-])([a-z][\w-]{0,30})["']?(?::[ \t]|=)/gi)].at(-1)?.[1] ?? 'key'
}
