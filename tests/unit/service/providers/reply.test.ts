import fc from 'fast-check'
import { expect, test } from 'vitest'
import { ReplyText } from '../../../../src/service/providers/reply.ts'
import { solves } from '../../../../src/service/providers/setup/picture.ts'

const KEY = 'sk-secret-keys'

function read(pieces: string[], ending = {}) {
  let streamed = ''
  const reply = new ReplyText(
    KEY,
    (text) => text.replaceAll(KEY, '[hidden]'),
    (text) => (streamed += text),
  )
  for (const piece of pieces) reply.add(piece)
  return { text: reply.finish(ending), streamed }
}

const emptyRows = `| Name | Sum |\n${'|      |     |\n'.repeat(40).trim()}`

test.each([
  ['\n\nA door.\n', 'A door.'],
  ['<think>Is it a > b?</think>\n\nA door.', 'A door.'],
  ['<think>Hm.</think><answer>A <|begin_of_box|>门<|end_of_box|>.</answer>', 'A 门.'],
  [
    'The code prints <think>x</think> and <answer>y</answer>',
    'The code prints <think>x</think> and <answer>y</answer>',
  ],
  ['It reads:\n```\n</think>\n```', 'It reads:\n```\n</think>\n```'],
  ['<thinking> is a tag', '<thinking> is a tag'],
  [`Use ${KEY}k- now`, 'Use [hidden]k- now'],
  [emptyRows, emptyRows],
])('%j is read as %j, however it is split', (raw, answer) => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(raw.length), { maxLength: 30 }), (cuts) => {
      const ends = [...cuts.toSorted((a, b) => a - b), raw.length]
      const { text, streamed } = read(ends.map((end, index) => raw.slice(ends[index - 1] ?? 0, end)))
      expect(text).toBe(answer)
      expect(answer.slice(0, streamed.length)).toBe(streamed)
      expect(streamed).not.toBe('')
    }),
    { seed: 7, numRuns: 60 },
  )
})

test('reasoning that shows only by its closing tag is dropped', () => {
  expect(read(['Let me look.\n</think>\n\nA door.']).text).toBe('A door.')
})

test.each([
  [' \n', {}, 'empty'],
  ['<think>Still thinking', { cutOff: true }, 'reasoning and no answer'],
  ['', { reasoned: true }, 'reasoning and no answer'],
  [`It says: ${'谢谢观看'.repeat(100)}`, {}, 'over and over'],
  ['The image shows a door. '.repeat(30), {}, 'over and over'],
  [emptyRows, { cutOff: true }, 'over and over'],
])('%j with %j is a failure', (raw, ending, message) => {
  expect(() => read([raw], ending)).toThrow(message)
})

test('a stream that loops is stopped before its end', () => {
  const reply = new ReplyText(undefined, String, () => {})
  expect(() => Array.from({ length: 2000 }, () => reply.add('and again '))).toThrow('over and over')
})

test.each([
  ['Red, blue, black, yellow.', true],
  ['The coloured bands are **red**, dark blue, black and yellow, on white. Red is first.', true],
  ['红色、蓝色、黑色、黄色', true],
  ['blue, red, black, yellow', false],
  ['red, blue, black', false],
  ['red, blue, black, yellow, green, purple', false],
  ['I cannot see any image.', false],
])('%j solves the test picture: %s', (reply, solved) => {
  expect(solves({ answer: ['red', 'blue', 'black', 'yellow'] }, reply)).toBe(solved)
})
