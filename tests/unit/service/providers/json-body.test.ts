import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Base64, toJsonBody } from '../../../../src/service/providers/drivers/json-body.ts'

test('the pieces join up to the plain JSON, whose length in bytes is known beforehand', async () => {
  const part = fc.record({ text: fc.string({ unit: 'binary' }), size: fc.nat(120_000) })
  await fc.assert(
    fc.asyncProperty(fc.array(part, { maxLength: 3 }), async (parts) => {
      const bodyWith = (toImage) =>
        parts.map(({ text, size }) => ({ text, image: toImage(Buffer.alloc(size, `${size}bytes`)) }))
      const plain = JSON.stringify(bodyWith((data) => `data:image/png;base64,${data.toString('base64')}`))
      const { bytes, pieces } = toJsonBody(bodyWith((data) => Base64.dataUrl({ data, mediaType: 'image/png' })))
      expect((await Array.fromAsync(pieces)).join('')).toBe(plain)
      expect(bytes).toBe(Buffer.byteLength(plain))
    }),
    { seed: 1, numRuns: 60 },
  )
})
