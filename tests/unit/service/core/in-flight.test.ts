import { expect, test, vi } from 'vitest'
import { InFlight } from '../../../../src/service/core/in-flight.ts'

function pendingWork() {
  const { promise, resolve, reject } = Promise.withResolvers()
  const work = vi.fn(() => promise)
  return { work, resolve, reject, shared: () => work.mock.calls[0][0] }
}

test('one caller leaving does not fail the others', async () => {
  const flights = new InFlight()
  const { work, resolve, shared } = pendingWork()
  const [leaver, stayer] = [new AbortController(), new AbortController()]
  const left = flights.join('key', leaver, work)
  const stayed = flights.join('key', stayer, work)
  leaver.abort()
  await expect(left).rejects.toMatchObject({ code: 'cancelled' })
  expect(shared().signal.aborted).toBe(false)
  resolve('answer')
  expect(await stayed).toBe('answer')
  expect(work).toHaveBeenCalledOnce()
})

test('the last caller leaving cancels the work, and the next one starts afresh', async () => {
  const flights = new InFlight()
  const { work, shared } = pendingWork()
  const caller = new AbortController()
  const left = flights.join('key', caller, work)
  caller.abort()
  await expect(left).rejects.toMatchObject({ code: 'cancelled' })
  expect(shared().signal.aborted).toBe(true)
  expect(await flights.join('key', new AbortController(), async () => 'new')).toBe('new')
})

test('a late caller gets the events that it missed', async () => {
  const flights = new InFlight()
  const { work, resolve, shared } = pendingWork()
  const first = flights.join('key', new AbortController(), work)
  shared().emit('a')
  const seen = []
  const late = flights.join('key', { signal: new AbortController().signal, emit: (event) => seen.push(event) }, work)
  shared().emit('b')
  resolve('done')
  await Promise.all([first, late])
  expect(seen).toEqual(['a', 'b'])
})

test('a failure is not remembered', async () => {
  const flights = new InFlight()
  await expect(flights.join('key', new AbortController(), () => Promise.reject(new Error('no')))).rejects.toThrow('no')
  expect(await flights.join('key', new AbortController(), async () => 'yes')).toBe('yes')
})
