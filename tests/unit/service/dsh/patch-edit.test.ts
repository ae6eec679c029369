import { tmpdir } from 'node:os'
import path from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { addOwnRow, removeOwnRow } from '../../../../src/service/dsh/connection.ts'
import { Draft } from '../../../../src/service/dsh/draft.ts'
import { ownEntry } from '../../../../src/service/dsh/own-row.ts'
import { parsePatch } from '../../../../src/service/dsh/parse.ts'
import { PATCH } from '../../../support/dsh-home.ts'

/** Files are strings of one character for each byte. */
function edited(edit, content) {
  const draft = new Draft(path.join(tmpdir(), 'no-such-dsh-home'))
  draft.write(PATCH, content === undefined ? undefined : Buffer.from(content, 'latin1'))
  edit(draft)
  return draft.read(PATCH)?.toString('latin1')
}
const connect = (content) => edited(addOwnRow, content)
const disconnect = (content) => edited(removeOwnRow, content)
const entriesOf = (content) => parsePatch(Buffer.from(content, 'latin1'), PATCH)

const utf8 = (text) => Buffer.from(text).toString('latin1')
const comments = fc.array(
  fc.constantFrom('', '# note', utf8('# 中文 注释…'), '# GBK \xd6\xd0\xce\xc4', '  # - id: dsh-companion', '# []'),
  { maxLength: 2 },
)
const blockEntry = fc.constantFrom(
  ['- id: web', '  config:', '    searchProvider: "x" # mine'],
  ['- insert:', '  - id: a', '    name: a', "    disabled: !!js process.platform === 'win32'"],
  ['-   id: wide', '    config: {a: [1, 2]}'],
  ['- { id: one-line, disabled: true }'],
  ['-', '  id: below'],
  ['- id: kept', '  config:', '    prompt: |+', '      line', '', '      # no comment', '      ...', ''],
  ['- id: folded', '  config:', '    text: >-', utf8('      你好 à'), '      world'],
  ['- id: empty', '  config:'],
  ['- id: loose', '  config: {', '    a: 1', '  }'],
)
const flowEntry = fc.constantFrom('{id: a}', '{"id": "b", "config": {"k": "],"}}', '{ id: c, disabled: !!js "1 > 2" }')
const indented = (lines) => fc.constantFrom('', '  ').map((indent) => lines.map((line) => line && indent + line))

const blockList = fc
  .array(fc.tuple(blockEntry, comments), { minLength: 1, maxLength: 4 })
  .chain((parts) => indented(parts.flat(2)))
const flowList = fc
  .tuple(fc.array(flowEntry, { minLength: 1, maxLength: 3 }), fc.constantFrom('', ',', ' # last'), fc.boolean())
  .map(([items, tail, oneLine]) =>
    oneLine ? [`[${items.join(', ')}]`] : ['[', ...`  ${items.join(',\n  ')}${tail}`.split('\n'), ']'],
  )
const emptyList = fc.constantFrom(['[]'], ['  []'], ['[ ]'], ['[] # nothing yet'], ['[', '  # nothing yet', ']'])

const layout = fc.record({
  mark: fc.constantFrom('', '\xef\xbb\xbf'),
  head: fc.tuple(comments, fc.constantFrom([], ['---'], ['%YAML 1.2', '--- # start'])).map((parts) => parts.flat()),
  body: fc.oneof(blockList, flowList, emptyList),
  foot: fc.tuple(comments, fc.constantFrom([], ['...'], ['... # end', '# after'])).map((parts) => parts.flat()),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  finalLineEnd: fc.boolean(),
})
const render = ({ mark, head, body, foot, lineEnd, finalLineEnd }) =>
  mark + [...head, ...body, ...foot].join(lineEnd) + (finalLineEnd ? lineEnd : '')
const seeded = { seed: 5, numRuns: 400 }

describe('for generated patch files', () => {
  test('connect adds one entry, twice equals once, and disconnect returns the same bytes', () => {
    const property = fc.property(layout, (parts) => {
      const original = render(parts)
      const connected = connect(original)
      expect(entriesOf(connected)).toEqual([...entriesOf(original), ownEntry])
      expect(connect(connected)).toBe(connected)
      expect(disconnect(connected)).toBe(original)
      expect(new Set(connected.match(/\r\n|\r|\n/g)).size).toBeLessThan(2)
    })
    fc.assert(property, seeded)
  })

  test('edits made in between survive', () => {
    const edit = fc.constantFrom(
      (text) => text.replace('id: web', 'id: renamed').replace('{id: a}', '{id: z}'),
      (text, lineEnd) => text.replace(/^(\xef\xbb\xbf)?/, `$1# on top${lineEnd}`),
      (text, lineEnd) => `${text}${lineEnd}# at the end${lineEnd}`,
      (text) => text.replaceAll(/\r\n|\r|\n/g, '\r\n'),
    )
    const property = fc.property(layout, fc.array(edit, { minLength: 1, maxLength: 3 }), (parts, edits) => {
      const original = render(parts)
      fc.pre(original.includes(parts.lineEnd))
      const apply = (text) => edits.reduce((result, one) => one(result, /\r\n|\r|\n/.exec(result)[0]), text)
      expect(disconnect(apply(connect(original)))).toBe(apply(original))
    })
    fc.assert(property, seeded)
  })

  test('entries added after ours survive', () => {
    const property = fc.property(fc.array(blockEntry, { minLength: 1 }), blockEntry, (before, after) => {
      const [original, added] = [before.flat(), after].map((lines) => `${lines.join('\n')}\n`)
      expect(disconnect(connect(original) + added)).toBe(original + added)
    })
    fc.assert(property, { ...seeded, numRuns: 50 })
  })
})

test('a file that we created goes again, unless the user added to it', () => {
  const created = connect(undefined)
  expect(disconnect(created)).toBeUndefined()
  expect(disconnect(`${created}- id: mine\n`)).toBe('- id: mine\n')
  expect(disconnect(`# mine\n${created}`)).toBe('# mine\n[]\n')
})

test('disconnect never leaves a file of only comments, which would stop dsh', () => {
  expect(disconnect(connect('# mine\n- id: a\n').replace('- id: a\n', ''))).toBe('# mine\n[]\n')
  expect(disconnect(connect('# mine\n'))).toBe('# mine\n[]\n')
})

test('a row that the user put into our entry stays', () => {
  expect(entriesOf(disconnect(`${connect('[]\n')}    - id: mine\n      name: mine\n`))).toEqual([
    { insert: [{ id: 'mine', name: 'mine' }] },
  ])
})

test('an entry after ours in a flow list stays', () => {
  expect(disconnect(connect('[ ]').replace(/ \]$/, ', {id: mine}]'))).toBe('[{id: mine}]')
})

test('an old row with no guard, a disabled row and a doubled row each become one guarded row', () => {
  const manual = '- insert:\n    - id: dsh-companion\n      name: dsh-companion-plugin\n'
  for (const text of [manual, `${manual}      disabled: true\n`, connect('[]\n').repeat(2)]) {
    expect(entriesOf(connect(text))).toEqual([ownEntry])
  }
})

test('an edit that would change another entry is refused', () => {
  const anchored =
    '- insert:\n    - {id: dsh-companion, name: dsh-companion-plugin, config: &shared {a: 1}}\n- {id: b, config: *shared}\n'
  expect(() => disconnect(anchored)).toThrow(/left alone/)
})

test.each([
  ['- id: a\n\tconfig: 1\n', 2, /tab/],
  ['- id: a\n  id: b\n', 2, /duplicated/],
  ['# mine\nid: a\n', 2, /must be a list/],
  ['- id: a\n- just text\n', 2, /must be a mapping/],
  ['[]\n- id: a\n', 2, /end of the stream/],
  ['[]\n---\n[]\n', 2, /single document/],
  [Buffer.from('\uFEFF[]', 'utf16le').toString('latin1'), 1, /UTF-16/],
])('%j is refused, with its line and cause', (text, line, cause) => {
  expect(() => connect(text)).toThrow(`at line ${line}:`)
  expect(() => connect(text)).toThrow(cause)
})
