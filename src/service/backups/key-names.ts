// Which names announce a key, and which values can be one.

const KEY_NAME =
  /(keys?|tokens?|secrets?|passw(or)?d|passphrase|pwd|credentials?|auth|authorization|cookie|(^|[_.-])(sk|ak|pat|pass|jwt|bearer))[_-]?\d*$|api[_-]?key|access[_-]?key|secret|password/i
/** Names that leave no doubt. Under the others, such as a bare `key`, a value has to look like a key. */
const SURE_NAME =
  /(api[_-]?keys?|secrets?|pass(w(or)?d|phrase)?|pwd|authorization|cookie|(access|auth|bearer|bot|refresh)[_-]?token)[_-]?\d*$/i
/** These tell something about a key, or stand beside one. */
const PLAIN_NAME = /(env|var|ref|name|file|path|url|host|header|type|mode|models?|provider|region|user|scopes?)$|^id$/i
/** Versions, numbers, dates, switches, variables, paths, packages and addresses. */
const NOT_A_KEY =
  /^([\^~>=]*\d{1,7}(\.[\dx]+)*(-[a-z]+\.?\d*)?|\d{4}-\d\d-\d\d|true|false|null|latest|[A-Z][A-Z\d]*(_[A-Z\d]+)+|\$\{?\w+\}?|process\.env\b.*|~?\/[\w/.-]*\.\w+|(npm|github|file|link|workspace):.*|[\w+]+:\/\/.*)$/

export function isKeyName(name: string): boolean {
  return KEY_NAME.test(name) && !PLAIN_NAME.test(name)
}

export function isPlainName(name: string): boolean {
  return PLAIN_NAME.test(name)
}

/** For the value that stands right under a key's name. */
export function isKeyValue(name: string, value: string): boolean {
  if (value.length < 4) return false
  if (/pass|pwd/i.test(name) && /^\d+$/.test(value)) return true
  return SURE_NAME.test(name) ? !NOT_A_KEY.test(value) : looksLikeKey(value)
}

/** For a word that is only near a key's name. */
export function looksLikeKey(word: string): boolean {
  return !NOT_A_KEY.test(word) && !word.includes(' ') && word.length >= (/\d/.test(word) ? 8 : 16)
}
