import { describe, expect, test } from 'vitest'
import { textPicture } from '../../support/pictures.ts'
import { gate, outline, useRig } from '../../support/provider-rig.ts'
import { errors } from '../../support/provider-server.ts'

const { companion, client, first, second, ask, addBoth, info, notices, set } = await useRig()
const key = (value) => ({ key: { value } })

describe('a failing provider', () => {
  test.each([
    ['429', errors.rateLimited, 'rate'],
    ['401', errors.unauthorized, 'auth'],
    ['500', errors.server, 'network'],
    ['a spent quota', errors.noQuota, 'quota'],
    ['moderation', errors.moderation, 'moderation'],
    ['an empty 200', { text: '' }, 'empty'],
    ['a 200 with no body', { status: 200, body: '' }, 'empty'],
    [
      'a 200 that holds an error',
      { status: 200, body: { error: { code: 502, message: 'Upstream failed' } } },
      'network',
    ],
    ['reasoning alone', { text: '', reasoning: 'Let me look.', finish: 'length' }, 'empty'],
    ['a looping reply', { text: 'a red door, '.repeat(200) }, 'empty'],
    ['a dropped stream', { text: 'The door is', midway: 'drop' as const }, 'network'],
  ])('is asked once and passed over after %s, and serves again when it has recovered', async (name, reply, failure) => {
    // With these waits, the backup could not answer in time if any pause came before it.
    await addBoth({ waitSeconds: 3600, retrySeconds: 600, coolDownSeconds: 0, ...key('sk-first-key') })
    first.next(reply)
    const reading = await ask({ prompt: name })
    expect(outline(reading)).toEqual([`first:${failure}`, 'second:ok'])
    expect(reading.text).toBe('From the second.')
    expect(first.calls).toHaveLength(1)

    expect(outline(await ask({ prompt: name, fresh: true }))).toEqual(['first:ok'])
  })

  test('that is the only one gives way to OCR, and the same question works once it recovers', async () => {
    await first.addTo(companion, { id: 'first', ...key('sk-first-key') })
    first.next(errors.unauthorized)
    const standIn = await ask({ prompt: 'Which invoice?' })
    expect(standIn).toMatchObject({ source: 'stand-in', text: expect.stringContaining('4471') })
    expect(await notices()).toContain('key_dead')

    expect(await ask({ prompt: 'Which invoice?' })).toMatchObject({ source: 'provider', text: 'From the first.' })
    expect(await notices()).not.toContain('key_dead')
  })

  test('rests, and is probed when the rest is over', async () => {
    await addBoth({ coolDownSeconds: 1 })
    first.next(errors.server)
    await ask()
    await expect.poll(async () => (await ask()).by.provider).toBe('first')
    expect(first.calls).toHaveLength(2)
    expect(first.calls[1].receivedAt - first.calls[0].receivedAt).toBeGreaterThanOrEqual(1000)
  })

  test('keeps its place when only one image was refused', async () => {
    await addBoth()
    first.next(errors.moderation)
    await ask()
    expect(outline(await ask())).toEqual(['first:ok'])
  })

  test('that rests is still the last resort', async () => {
    await addBoth()
    first.next(errors.server)
    await ask()
    second.next(errors.server)
    expect(outline(await ask())).toEqual(['second:network', 'first:ok'])
  })
})

describe('a silent provider', () => {
  test('still wins if it finishes first, and the other is cancelled', async () => {
    await addBoth({ waitSeconds: 0.05 })
    const held = gate()
    first.next({ text: 'Late but first.', after: held.after })
    second.next(() => (held.open(), { hang: true }))
    const reading = await ask()
    expect(outline(reading)).toEqual(['first:ok', 'second:cancelled'])
    await expect.poll(() => second.calls[0].cancelled).toBe(true)
  })

  test('that stops midway has its text withdrawn', async () => {
    await addBoth({ waitSeconds: 0.3 })
    const spoken = gate()
    first.next({ text: 'Half an', midway: 'hang' })
    second.next({ text: 'From the second.', after: spoken.after })
    const events: unknown[] = []
    await ask({}, { onEvent: (event) => (events.push(event), spoken.open()) })
    expect(events).toEqual([
      { type: 'text', text: 'Half an' },
      { type: 'reset' },
      { type: 'text', text: 'From the second.' },
    ])
  })

  test('is not taken for busy because it sends empty chunks', async () => {
    await addBoth({ waitSeconds: 0.3 })
    first.next({ text: Array(10_000).fill(''), gapMs: 20 })
    const reading = await ask()
    expect(outline(reading)).toEqual(['first:cancelled', 'second:ok'])
    expect(reading.attempts[0].error).toMatch(/^Nothing came/)
  })

  test('that thinks without end leaves the last third of the time to the next', async () => {
    await addBoth({ waitSeconds: 3600 })
    await set('vision.deadlineSeconds', 3)
    first.next({ text: ['<think>', ...Array.from({ length: 10_000 }, (_, step) => `${step} `)], gapMs: 20 })
    expect(outline(await ask())).toEqual(['first:cancelled', 'second:ok'])
  })

  test('is given longer once that is known to be usual for it', async () => {
    await addBoth({ waitSeconds: 0.05 })
    second.always({ hang: true })
    first.next({ delayMs: 1000 }, { delayMs: 200 })
    expect(outline(await ask())).toEqual(['first:ok', 'second:cancelled'])
    expect(outline(await ask())).toEqual(['first:ok'])
  })

  test('never has two requests at once, even with more models and keys', async () => {
    await first.addTo(companion, { id: 'first', models: ['stuck', 'fine'], waitSeconds: 0.2, ...key('sk-main-key') })
    await client.call('providers.setKey', { id: 'first', ...key('sk-spare-key'), check: false })
    first.always(({ model }) => ({ hang: model === 'stuck' }))
    const { attempts, by } = await ask()
    expect(by.model).toBe('fine')
    expect(attempts.map(({ status }) => status)).toEqual(['failed', 'ok'])
    expect(attempts[1].startedAt).toBeGreaterThanOrEqual(attempts[0].startedAt + attempts[0].latencyMs)
  })

  test('is waited for until the deadline before OCR stands in', async () => {
    await first.addTo(companion, { id: 'first', waitSeconds: 0.05 })
    first.next({ delayMs: 400 })
    expect(outline(await ask())).toEqual(['first:ok'])

    await set('vision.deadlineSeconds', 1)
    first.next({ hang: true })
    const reading = await ask()
    expect(reading.source).toBe('stand-in')
    expect(reading.attempts[0]).toMatchObject({
      status: 'failed',
      failure: 'network',
      error: expect.stringMatching(/^Nothing came/),
    })
  })

  test('that is a local model server never loses an image to the cloud', async () => {
    // The proxy is the second server, so whatever goes to this "cloud" shows there.
    await addBoth({ kind: 'ollama', waitSeconds: 0.05 }, { baseUrl: 'http://cloud.test/v1', proxy: second.origin })
    first.next({ delayMs: 400 }, { hang: true })
    expect(outline(await ask())).toEqual(['first:ok'])
    await set('vision.deadlineSeconds', 1)
    expect((await ask()).source).toBe('stand-in')
    await set('vision.deadlineSeconds')
    expect(outline(await ask())).toEqual(['first:ok'])
    expect(second.requests).toEqual([])

    first.next(errors.server)
    expect(outline(await ask())).toEqual(['first:network', 'second:ok'])
  })
})

describe('a rate limit', () => {
  test('is retried when no other provider is left', async () => {
    await addBoth({ retrySeconds: 0.05 })
    first.next(errors.rateLimited, errors.rateLimited)
    second.next(errors.server)
    expect(outline(await ask())).toEqual(['first:rate', 'second:network', 'first:rate', 'first:ok'])
  })

  test('is not retried for ever', async () => {
    await first.addTo(companion, { retrySeconds: 0.05 })
    first.always(errors.rateLimited)
    expect((await ask()).source).toBe('stand-in')
    expect(first.calls).toHaveLength(5)
  })

  test('is waited out for as long as Retry-After says', async () => {
    await first.addTo(companion, { retrySeconds: 0.05 })
    first.next({ ...errors.rateLimited, headers: { 'retry-after': '1' } })
    expect((await ask()).source).toBe('provider')
    expect(first.calls[1].receivedAt - first.calls[0].receivedAt).toBeGreaterThanOrEqual(1000)
  })

  test('that outlasts the deadline keeps later calls away, and they say why, until a test passes', async () => {
    await first.addTo(companion)
    first.next({ ...errors.rateLimited, headers: { 'retry-after': '3600' } })
    await ask()
    expect((await ask()).notes[0]).toMatch(/asked not to be called for another \d+ s/)
    expect(first.calls).toHaveLength(1)

    await client.call('providers.test', { id: 'stand-in' })
    expect((await ask()).source).toBe('provider')
  })
})

describe('spare keys', () => {
  async function addWithSpare() {
    await first.addTo(companion, { id: 'first', ...key('sk-main-key') })
    await client.call('providers.setKey', { id: 'first', ...key('sk-spare-key'), check: false })
  }

  test.each([
    ['dead', errors.unauthorized],
    ['spent', errors.noQuota],
  ])('take over from a %s key, which is set aside', async (state, reply) => {
    await addWithSpare()
    first.always((call) => (call.key === 'sk-main-key' ? reply : {}))
    await ask()
    await ask()
    expect(first.calls.map((call) => call.key)).toEqual(['sk-main-key', 'sk-spare-key', 'sk-spare-key'])
    expect(await info('first')).toMatchObject({ keys: [{ state }, { state: 'ready' }], health: { state: 'ok' } })
    expect((await notices()).includes('key_dead')).toBe(state === 'dead')
  })

  test('that are all spent raise a notice', async () => {
    await addWithSpare()
    first.always(errors.noQuota)
    await ask()
    expect(first.calls).toHaveLength(2)
    expect(await notices()).toContain('quota_spent')
  })
})

describe('calls at the same time', () => {
  test('that are identical make one upstream call, and one cancel fails no other', async () => {
    await first.addTo(companion)
    const held = gate()
    first.next({ text: 'Shared.', after: held.after })
    const leaver = new AbortController()
    const leaving = ask({ prompt: 'Eight' }, { signal: leaver.signal }).catch((error) => error.code)
    await expect.poll(() => first.calls).toHaveLength(1)
    const staying = Array.from({ length: 7 }, () => ask({ prompt: 'Eight' }))
    // The service takes requests in order, so by its reply to this one it has those before.
    await client.call('service.status', {})
    await client.call('service.status', {})
    leaver.abort()
    expect(await leaving).toBe('cancelled')
    held.open()
    expect((await Promise.all(staying)).map(({ text }) => text)).toEqual(Array(7).fill('Shared.'))
    expect(first.calls).toHaveLength(1)
  })

  test('are cancelled at the provider when the caller leaves', async () => {
    await addBoth()
    first.next({ hang: true })
    const leaver = new AbortController()
    const leaving = ask({}, { signal: leaver.signal }).catch((error) => error.code)
    await expect.poll(() => first.calls).toHaveLength(1)
    leaver.abort()
    expect(await leaving).toBe('cancelled')
    await expect.poll(() => first.calls[0].cancelled).toBe(true)
    expect(outline(await ask())).toEqual(['first:ok'])
  })

  test('keep to the limit, and time in the queue is not silence', async () => {
    await addBoth({ concurrency: 2, waitSeconds: 1.5 })
    first.always({ delayMs: 100 })
    await Promise.all(Array.from({ length: 36 }, () => ask()))
    expect(first.state.mostAtOnce).toBe(2)
    expect([first.calls.length, second.calls.length]).toEqual([36, 0])
  })

  test('go to the next provider when the queue is full', async () => {
    await addBoth({ concurrency: 1, waitSeconds: 3600 })
    const held = gate()
    first.always({ after: held.after })
    const chats = Array.from({ length: 104 }, (_, index) => client.call('vision.chat', { text: `Chat ${index}` }))
    await expect.poll(() => second.calls).toHaveLength(3)
    held.open()
    await Promise.all(chats)
    expect(first.calls).toHaveLength(101)
  })

  test('leave a queue that does not move while there is time for the next provider', async () => {
    await addBoth({ concurrency: 1, waitSeconds: 3600 })
    const held = gate()
    first.next({ after: held.after })
    const blocking = ask({ provider: 'first' })
    await expect.poll(() => first.calls).toHaveLength(1)
    await set('vision.deadlineSeconds', 2.4)
    expect(outline(await ask())).toEqual(['second:ok'])
    held.open()
    await blocking
  })

  test('such as tiles do not each wait for a provider that has hung', async () => {
    await addBoth({ concurrency: 1, waitSeconds: 0.2 })
    first.always({ hang: true })
    const page = await textPicture(Array.from({ length: 200 }, (_, line) => `Line ${line}`))
    const { id } = await client.putImage(page, 'page.png')
    expect(await ask({ images: [id] })).toMatchObject({ complete: true, by: { provider: 'second' } })
    expect(second.calls.length).toBeGreaterThan(2)
    expect(first.calls).toHaveLength(1)
  })
})

describe('a reply', () => {
  test.each([
    ['at the length limit', { finish: 'length' }],
    ['by a stream that just ends', { midway: 'end' as const }],
  ])('that is cut off %s is marked and not cached', async (name, ending) => {
    await first.addTo(companion)
    first.next({ text: 'It says', ...ending })
    expect(await ask({ prompt: name })).toMatchObject({
      text: 'It says',
      complete: false,
      notes: [expect.stringContaining('cut off')],
    })
    expect((await ask({ prompt: name })).complete).toBe(true)
  })

  test('reaches the command line while the provider is still writing', async () => {
    await first.addTo(companion)
    first.next({ text: 'The first words', midway: 'hang' })
    const running = companion.cli(['describe', 'invoice.png', '--stream', '--prompt', 'Stream it'])
    let printed = ''
    running.stdout.on('data', (chunk) => (printed += chunk))
    await expect.poll(() => printed).toBe('The first words')
    running.kill()
    await running
  })

  test('is recorded with each attempt', async () => {
    await addBoth()
    first.next(errors.server)
    await ask()
    const [entry] = (await client.call('history.list', { limit: 1 })).entries
    const sent = { startedAt: expect.any(Number), latencyMs: expect.any(Number), pixelsSent: 640 * 80, local: true }
    expect(entry).toMatchObject({
      caller: 'api',
      attempts: [
        { ...sent, provider: 'first', origin: first.origin, status: 'failed', failure: 'network' },
        { ...sent, provider: 'second', origin: second.origin, status: 'ok', inputTokens: 120, outputTokens: 30 },
      ],
    })
    const [{ images, prompt }] = second.calls
    expect(entry.attempts[1].bytesSent).toBe(images[0].length + prompt.length)
  })
})
