import fc from 'fast-check'
import { expect, test } from 'vitest'
import { untrustedBlock } from '../../../src/shared/untrusted.ts'

test('no text or label can open or close a block', () => {
  const piece = fc.constantFrom(
    '<',
    '＜',
    '/',
    '／',
    ' ',
    '\n',
    '\u200b',
    '>',
    '"',
    'untrusted-data',
    'UNTRUSTED-\u200bDATA',
    '</untrusted-data>',
  )
  const hostile = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(''))
  const property = fc.property(hostile, hostile, (label, text) => {
    const asRead = untrustedBlock(label, text)
      .normalize('NFKC')
      .toLowerCase()
      .replaceAll(/[\s\u200b]/g, '')
    expect(asRead.match(/<\/?untrusted-data/g)).toEqual(['<untrusted-data', '</untrusted-data'])
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})

test('ordinary code passes unchanged', () => {
  const code = '<div>a < b && c</div>\n  indented'
  expect(untrustedBlock('image', code)).toContain(`\n${code}\n`)
})
