// These run on the real default waits, side by side, so the file takes as long as the slowest.
import { describe, test } from 'vitest'
import { outline, startRig } from '../../support/provider-rig.ts'

describe.concurrent('with default settings', () => {
  test('the second provider answers for a hung first, and the next image does not go to the first', async ({
    expect,
    onTestFinished,
  }) => {
    const { first, ask, addBoth, info, close } = await startRig()
    onTestFinished(() => close())
    await addBoth()
    first.always({ hang: true })

    const reading = await ask()
    expect(reading.text).toBe('From the second.')
    expect(outline(reading)).toEqual(['first:cancelled', 'second:ok'])
    await expect.poll(() => first.calls[0].cancelled).toBe(true)
    expect((await info('first')).health.state).toBe('cooling')

    expect(outline(await ask())).toEqual(['second:ok'])
    expect(first.calls).toHaveLength(1)
  })

  test('a healthy provider that streams for 20 s is called once, and its backup never', async ({
    expect,
    onTestFinished,
  }) => {
    const { first, second, ask, addBoth, close } = await startRig()
    onTestFinished(() => close())
    await addBoth()
    const words = Array.from({ length: 21 }, (_, index) => `word${index} `)
    first.always({ text: words, gapMs: 1000 })

    const reading = await ask()
    expect(reading.text).toBe(words.join('').trim())
    expect([first.calls.length, second.calls.length]).toEqual([1, 0])
  })
})
