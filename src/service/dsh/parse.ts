// Reads configuration as dsh does. Patch files go through the same parser and schema, so our verdict is dsh's.
import yaml from 'js-yaml'
import { CompanionError, messageOf } from '../../shared/errors.ts'
import { withKeysHidden } from '../backups/find-keys.ts'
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

/** A parser's words may quote the file, so keys are hidden in them. */
export function unparsable(file: string, line: number, cause: string): CompanionError {
  const detail = withKeysHidden(cause)
  return new CompanionError('config_unparsable', `${file} does not parse at line ${line}: ${detail}.`, {
    details: { file, line, detail },
  })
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
    throw unparsable(file, line === undefined ? lineAt(text, text.lastIndexOf('\n---') + 1) : line + 1, error.reason)
  }
  const content = text.search(/^\uFEFF?[ \t]*(?!---\s*(#.*)?$|\.\.\.|%)[^\s#]/m)
  if (content < 0) return undefined
  if (!Array.isArray(value))
    throw unparsable(file, lineAt(text, content), 'it must be a list, with "- " before each entry')
  const odd = value.findIndex((entry) => !isEntry(entry))
  if (odd < 0) return value as Entry[]
  const dash = [...text.matchAll(/^-(?=\s|$)/gm)][odd]?.index ?? content
  throw unparsable(file, lineAt(text, dash), `entry ${odd + 1} must be a mapping, such as "- id: name"`)
}

export function parseManifest(bytes: Buffer, file: string): Manifest {
  assertUtf8(bytes, file)
  const text = new TextDecoder().decode(bytes)
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (error) {
    const position = /^(.*) in JSON at position (\d+)/.exec(messageOf(error))
    throw unparsable(file, lineAt(text, Number(position?.[2] ?? 0)), position?.[1] ?? 'it is not valid JSON')
  }
  if (!isEntry(value)) throw unparsable(file, 1, 'it must be a JSON object')
  const bundles: unknown = (value as Manifest).dsh?.profile?.bundles ?? []
  if (Array.isArray(bundles) && bundles.every((name) => typeof name === 'string')) return value
  throw unparsable(file, lineAt(text, text.indexOf('"bundles"')), '"bundles" must be a list of package names')
}

export function toYaml(value: unknown, style: 'block' | 'flow'): string {
  const flowLevel = style === 'flow' ? 0 : -1
  return yaml.dump(value, { schema, flowLevel, lineWidth: -1, noRefs: true, quotingType: '"' }).trimEnd()
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, Math.max(offset, 0)).split(/\r\n|\r|\n/).length
}
