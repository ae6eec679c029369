// Reads configuration as dsh does. Patch files go through the same parser and schema, so our verdict is dsh's.
import yaml from 'js-yaml'
import { CompanionError, messageOf } from '../../shared/errors.ts'
import { utf16Text } from './files.ts'

/** A `!!js` value, which only dsh evaluates. */
export class Expression {
  readonly source: string

  constructor(source: string) {
    this.source = source
  }
}

/** A row, or a patch that inserts or changes rows. The file is the user's, so any field may hold anything. */
export type Entry = Record<string, unknown>

export interface Manifest {
  version?: string
  build?: string
  keywords?: unknown
  dependencies?: Record<string, string>
  dsh?: { profile?: { bundles?: string[] }; bundle?: { patch?: string } }
}

const schema = yaml.JSON_SCHEMA.extend(
  new yaml.Type('tag:yaml.org,2002:js', {
    kind: 'scalar',
    resolve: (source) => typeof source === 'string',
    construct: (source: string) => new Expression(source),
    instanceOf: Expression,
    represent: (expression) => (expression as Expression).source,
  }),
)

export function isEntry(value: unknown): value is Entry {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Slips that a parser's own words do not point to. */
const SLIPS: [RegExp, string][] = [
  [/^\s*```/, 'it has a ``` line, which came along from a chat or a web page'],
  [/^[\s-]*"?[\w.-]+"?：/, 'it has a full-width colon, where it needs ":" and a space'],
  [/^[\w .:"-]*[\u00a0\u3000]/, 'it has a full-width or no-break space, where it needs a plain one'],
  [/"[A-Za-z]:\\(?!\\)/, 'it has a Windows path in double quotes, where each "\\" must be doubled'],
]

export function unparsable(file: string, line: number, detail: string): CompanionError {
  return new CompanionError('config_unparsable', `${file} does not parse at line ${line}: ${detail}.`, {
    details: { file, line, detail },
  })
}

/** For a parser's complaint, which often comes one line after the slip. */
export function syntaxError(file: string, text: string, line: number, reason: string): CompanionError {
  const lines = text.split(/\r\n|\r|\n/, line)
  for (const near of [line - 1, line]) {
    const slip = SLIPS.find(([pattern]) => pattern.test(lines[near - 1] ?? ''))
    if (slip) return unparsable(file, near, slip[1])
  }
  return unparsable(file, line, reason)
}

/** js-yaml quotes a value that it takes for a tag or an alias, and that may be a password. */
function withoutQuotation(reason: string): string {
  if (/^(unknown tag|unidentified alias|undeclared tag|tag name|cannot resolve)/.test(reason)) {
    return 'a value starts with "!" or "*" and is no known tag or anchor; put it in quotes'
  }
  return reason
}

export function assertUtf8(bytes: Buffer, file: string): void {
  if (utf16Text(bytes) !== undefined) throw unparsable(file, 1, 'it is saved as UTF-16, and dsh reads only UTF-8')
}

/** Undefined for a file that is blank or holds only comments. */
export function parsePatch(bytes: Buffer, file: string): Entry[] | undefined {
  assertUtf8(bytes, file)
  const text = bytes.toString()
  let value: unknown
  try {
    value = yaml.load(text, { schema })
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error
    // Only a second document is reported with no position.
    const line = (error.mark as yaml.Mark | undefined)?.line
    const number = line === undefined ? lineAt(text, text.lastIndexOf('\n---') + 1) : line + 1
    throw syntaxError(file, text, number, withoutQuotation(error.reason))
  }
  const content = text.search(/^\uFEFF?[ \t]*(?!---\s*(#.*)?$|\.\.\.|%)[^\s#]/m)
  if (content < 0) return undefined
  if (!Array.isArray(value))
    throw syntaxError(file, text, lineAt(text, content), 'it must be a list, with "- " before each entry')
  const odd = value.findIndex((entry) => !isEntry(entry))
  if (odd < 0) return value as Entry[]
  const dash = [...text.matchAll(/^-(?=\s|$)/gm)][odd]?.index ?? content
  throw syntaxError(file, text, lineAt(text, dash), `entry ${odd + 1} must be a mapping, such as "- id: name"`)
}

export function parseManifest(bytes: Buffer, file: string): Manifest {
  assertUtf8(bytes, file)
  const text = new TextDecoder().decode(bytes)
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (error) {
    const { offset, reason } = jsonComplaint(text, messageOf(error))
    throw syntaxError(file, text, lineAt(text, offset), reason)
  }
  if (!isEntry(value)) throw unparsable(file, 1, 'it must be a JSON object')
  const bundles: unknown = (value as Manifest).dsh?.profile?.bundles ?? []
  if (Array.isArray(bundles) && bundles.every((name) => typeof name === 'string')) return value
  throw unparsable(file, lineAt(text, text.indexOf('"bundles"')), '"bundles" must be a list of package names')
}

/** V8 gives a position, or else quotes the file from ten characters before the fault. */
function jsonComplaint(text: string, message: string): { offset: number; reason: string } {
  const [, reason, position] = /^([^"]*?)(?: in JSON)? at position (\d+)/.exec(message) ?? []
  if (reason) return { offset: Number(position), reason }
  const [, token, cut, quoted = ''] =
    /^Unexpected token '(.+?)', (\.\.\.)?"(.*)"(?:\.\.\.)? is not/s.exec(message) ?? []
  if (!token) return { offset: text.trimEnd().length, reason: text.trim() ? 'it ends too soon' : 'it is empty' }
  const offset = cut ? text.indexOf(quoted) + 10 : text.indexOf(token)
  const slips: Record<string, string> = { ']': 'a list ends in a comma', '/': 'JSON allows no comments' }
  return { offset, reason: slips[token] ?? 'it is not valid JSON' }
}

export function toYaml(value: unknown, style: 'block' | 'flow'): string {
  const flowLevel = style === 'flow' ? 0 : -1
  return yaml.dump(value, { schema, flowLevel, lineWidth: -1, noRefs: true, quotingType: '"' }).trimEnd()
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, Math.max(offset, 0)).split(/\r\n|\r|\n/).length
}
