import { afterEach, expect, test, vi } from 'vitest'
import { BrowserAccess } from '../../../../src/service/ui/browser-access.ts'

afterEach(() => vi.useRealTimers())

test('a link lasts fifteen minutes, and spending one leaves the others', () => {
  vi.useFakeTimers()
  const access = new BrowserAccess()
  const [first, second, third] = [1, 2, 3].map(() => `Bearer ${access.newLink()}`)
  vi.advanceTimersByTime(14 * 60_000)
  expect([access.spendLink(first), access.spendLink(second)]).toEqual([true, true])
  vi.advanceTimersByTime(2 * 60_000)
  expect(access.spendLink(third)).toBe(false)
})
