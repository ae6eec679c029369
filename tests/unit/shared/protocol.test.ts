import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readReply } from '../../../src/shared/protocol.ts'

async function* inPieces(text, size) {
  for (let start = 0; start < text.length; start += size) yield text.slice(start, start + size)
}

test('a reply reads the same however it is cut into chunks', async () => {
  const text = fc.string({ unit: 'binary' })
  const property = fc.asyncProperty(
    fc.array(text),
    text,
    fc.integer({ min: 1, max: 40 }),
    async (events, result, size) => {
      const wire = [...events.map((event) => ({ event })), { result }]
        .map((frame) => `${JSON.stringify(frame)}\n`)
        .join('')
      const seen = []
      expect(await readReply(inPieces(wire, size), (event) => seen.push(event))).toBe(result)
      expect(seen).toEqual(events)
    },
  )
  await fc.assert(property, { seed: 1 })
})

test('a reply that breaks off is a failure, not an empty result', async () => {
  await expect(readReply(inPieces('{"event":1}\n{"result":"cu', 5))).rejects.toMatchObject({ code: 'service_down' })
})
