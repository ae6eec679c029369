import { writeFileSync } from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { giveFile, hasChromium, launchBrowser } from '../support/browser.ts'
import { createCompanion } from '../support/companion.ts'
import { createDsh, hasDsh, imagePart } from '../support/dsh.ts'
import { createHyper } from '../support/hyper.ts'
import { textPicture } from '../support/pictures.ts'
import { startProviderServer } from '../support/provider-server.ts'

// dsh's own checks of its log, which its shipped profiles leave off. With them, a wrong event is refused.
const INVARIANTS = `- insert:
    - { id: invariants, name: '@deepseek-ai/dsh-invariants' }
    - { id: session-invariant, name: '@deepseek-ai/dsh-session/invariant' }
`
const COMPLETED = { kind: 'completed' }

describe.skipIf(!hasDsh)('the hyper profile in real dsh (needs tests/dsh installed)', () => {
  let companion, hyper, dsh, web, picture

  beforeAll(async () => {
    companion = createCompanion()
    hyper = createHyper(companion)
    await companion.ok(['hyper', 'install', '--command', hyper.program])
    await companion.client.call('dsh.connect', {})
    writeFileSync(path.join(companion.dshHome, 'profiles/hyper/cordis.patch.yml'), INVARIANTS)
    picture = await textPicture(['Quarterly plan', 'Ship in March'])
    dsh = await createDsh(companion)
    web = await dsh.web({ profile: 'hyper' })
  })
  afterAll(async () => {
    await dsh?.close()
    await companion?.close()
  })

  const dataOf = async (chat, type) => (await chat.events()).filter((e) => e.type === type).map(({ data }) => data)
  const textOf = ({ content }) => content.flatMap(({ type, text }) => (type === 'text' ? [text] : [])).join('')
  const said = async (chat) =>
    (await chat.events())
      .filter(({ type }) => type === 'user/message' || type === 'assistant/message')
      .map(({ data }) => textOf(data.message ?? data))
      .filter(Boolean)
  const lastSaid = async (chat) => (await said(chat)).at(-1)
  const endings = async (chat) => (await dataOf(chat, 'turn/end')).map(({ reason }) => reason.kind)
  const reached = (chat, text) => expect.poll(async () => JSON.stringify(await chat.events())).toContain(text)
  const heard = (chat, method) => hyper.received(chat.id).filter((call) => call.method === method)
  const steer = (chat, text) =>
    web.rpc('session.prompt', { sessionId: chat.id, mode: 'steer', content: [{ type: 'text', text }] })
  const command = async (chat, line) =>
    (await web.rpc('commands/execute', { args: { agentId: chat.id, line, images: [] } })).result
  const isBusy = async (chat) =>
    (await web.rpc('session.list')).items.find(({ sessionId }) => sessionId === chat.id).running

  describe('a conversation', () => {
    let chat
    beforeAll(async () => void (chat = await web.newConversation()))

    test("has a turn with reasoning, a tool call and an image written in dsh's events", async () => {
      expect(await chat.say('look', imagePart(picture))).toEqual(COMPLETED)
      const events = await chat.events()
      expect(events.map(({ type }) => type).filter((type) => /^(turn|step|user|tool)|message/.test(type))).toEqual([
        'turn/start',
        'step/start',
        'user/message',
        'assistant/message',
        'tool/call',
        'tool/result',
        'step/end',
        'step/start',
        'assistant/message',
        'step/end',
        'turn/end',
      ])
      const [first, second] = await dataOf(chat, 'assistant/message')
      expect(first.message.content).toMatchObject([{ type: 'reasoning' }, { type: 'tool-call', name: 'Shell' }])
      expect(second.usage).toEqual({ inputTokens: 20, cacheReadTokens: 100, outputTokens: 30 })
      expect(textOf(second.message)).toContain('I got **1** image')
      expect(JSON.stringify(events)).not.toContain('Connecting to the model')
      expect(dsh.model.requests).toEqual([])
      await expect.poll(() => isBusy(chat)).toBe(false)
    })

    test('shows a result that had no call', async () => {
      expect(await chat.say('search')).toEqual(COMPLETED)
      expect((await dataOf(chat, 'tool/call')).at(-1).name).toBe('web_search')
    })

    test.each([
      ['fail', 'HTTP 429: out of credit'],
      ['limit', 'iteration limit reached'],
      ['crash', 'stopped unexpectedly (exit code 101): thread panicked at turn.rs'],
      ['garble', 'wrote a line that is not JSON-RPC'],
    ])('ends a turn with its cause after "%s", and goes on', async (prompt, cause) => {
      expect(await chat.say(prompt)).toMatchObject({
        kind: 'error',
        error: { message: expect.stringContaining(cause) },
      })
      expect(await chat.say('again')).toEqual(COMPLETED)
      expect((await said(chat)).slice(-2)).toEqual(['again', 'You said: again'])
    })

    test('says that the service stopped, in a turn and before one, and goes on', async () => {
      const stopped = await chat.turn(async () => {
        await chat.prompt('talk')
        await reached(chat, 'far ')
        await companion.stop()
      })
      expect(stopped.error.message).toMatch(/service is stopping.*start the app/)
      expect((await chat.say('anyone?')).error.message).toMatch(/service is not running.*start the app/)
      await companion.start()
    })

    test('says that the program is missing, and goes on', async () => {
      const setCommand = (value) => companion.client.call('settings.set', { key: 'hyper.command', value })
      await setCommand(path.join(companion.root, 'gone'))
      expect((await chat.say('hello')).error.message).toMatch(/program ".*gone" was not found.*hyper\.command/)
      await setCommand(hyper.program)
      expect(await chat.say('recall')).toEqual(COMPLETED)
      expect(await lastSaid(chat)).toMatch(/^agent: look \| search/)
    })
  })

  test('events in any order, known or not, make a log that dsh accepts', async () => {
    const text = fc.constantFrom('', 'some', '文字')
    const id = fc.constantFrom('a', 'b')
    const type = (name) => fc.constant(name)
    const channel = fc.constantFrom('reasoning', 'content', 'later')
    const call = fc.record({ id, function: fc.record({ name: type('Read'), arguments: text }) })
    const event = fc.oneof(
      fc.record({ type: type('delta'), channel, text, reset: fc.boolean(), content_only: fc.boolean() }),
      fc.record({ type: type('assistant'), content: fc.option(text), tool_calls: fc.array(call, { maxLength: 3 }) }),
      fc.record({ type: type('tool'), tool_call_id: id, name: type('Read'), output: text }),
      fc.record({ type: fc.constantFrom('user', 'policy', 'subagent', 'later/kind'), text }),
    )
    const turns = fc.sample(fc.array(event, { maxLength: 12 }), { seed: 8, numRuns: 25 })
    const chat = await web.newConversation()
    for (const events of turns) await chat.prompt(`emit ${JSON.stringify(events)}`)
    await expect.poll(() => endings(chat)).toEqual(turns.map(() => 'completed'))

    const sent = (name) => turns.flat().filter(({ type }) => type === name).length
    const results = (await dataOf(chat, 'tool/result')).map(({ message }) => message.content[0])
    const callIds = (await dataOf(chat, 'tool/call')).map(({ callId }) => callId)
    const answers = (await dataOf(chat, 'assistant/message')).filter(({ interrupted }) => !interrupted)
    expect(answers).toHaveLength(sent('assistant'))
    expect(results.filter(({ isError }) => !isError)).toHaveLength(sent('tool'))
    expect(results).toHaveLength(callIds.length)
    expect(new Set(results.map(({ toolCallId }) => toolCallId)).size).toBe(callIds.length)
  })

  describe('while a turn runs', () => {
    test('cancel keeps what was said, and the queue rests until the next message', async () => {
      const chat = await web.newConversation()
      await chat.prompt('talk')
      await reached(chat, 'far ')
      await chat.prompt('waiting')
      expect(await isBusy(chat)).toBe(true)
      expect(await chat.turn(chat.cancel)).toEqual({ kind: 'aborted', reason: { kind: 'user' } })
      expect(await dataOf(chat, 'assistant/message')).toMatchObject([{ interrupted: true }])
      await expect.poll(() => isBusy(chat)).toBe(false)
      expect(await said(chat)).toEqual(['talk', 'So far '])
      await chat.prompt('next')
      await expect.poll(() => lastSaid(chat)).toBe('You said: next')
      expect(await said(chat)).toContain('You said: waiting')
    })

    test('cancel works before hyper has even started', async () => {
      const chat = await web.newConversation()
      expect((await chat.turn(() => chat.prompt('talk').then(chat.cancel))).kind).toBe('aborted')
      expect(await chat.say('hi')).toEqual(COMPLETED)
      expect(await endings(chat)).toEqual(['aborted', 'completed'])
    })

    test('a steer enters at the tool boundary, and the queue runs in order as it was edited', async () => {
      const chat = await web.newConversation()
      await chat.prompt('work')
      await reached(chat, 'tool/call')
      for (const text of ['first', 'dropped', 'typo']) await chat.prompt(text)
      const [, , dropped, typo] = (await dataOf(chat, 'agent/inbox/spliced')).flatMap(({ inserted }) => inserted)
      const update = ({ id }, action) => web.rpc('session.updateQueue', { sessionId: chat.id, itemId: id, action })
      await update(dropped, { kind: 'remove' })
      await update(typo, { kind: 'edit', content: [{ type: 'text', text: 'second' }] })
      await steer(chat, 'go left')
      await expect.poll(() => heard(chat, 'turn.steer')).toHaveLength(1)
      hyper.release()
      await expect.poll(() => endings(chat)).toEqual(['completed', 'completed', 'completed'])
      expect(await said(chat)).toEqual([
        'work',
        'go left',
        'Done; steered by [go left].',
        'first',
        'You said: first',
        'second',
        'You said: second',
      ])
      expect(heard(chat, 'turn.queue')).toHaveLength(2)
    })

    test('a steer that comes too late is the next turn, once, ahead of the queue', async () => {
      const chat = await web.newConversation()
      await chat.prompt('talk')
      await chat.prompt('queued')
      await steer(chat, 'late')
      await expect.poll(() => heard(chat, 'turn.steer')).toHaveLength(1)
      hyper.release()
      await expect.poll(() => endings(chat)).toHaveLength(3)
      expect(await said(chat)).toEqual([
        'talk',
        'So far so good.',
        'late',
        'You said: late',
        'queued',
        'You said: queued',
      ])
    })

    test('an image from "Send to dsh" starts no turn, and goes with the next message', async () => {
      const chat = await web.newConversation()
      await chat.prompt('talk')
      await reached(chat, 'far ')
      const { client } = companion
      await expect.poll(() => client.call('plugin.list', {})).toHaveLength(1)
      const [{ link }] = await client.call('plugin.conversations', {})
      const { id: image } = await client.putImage(picture, 'dropped')
      await client.call('plugin.sendImage', { link, conversation: chat.id, image })
      hyper.release()
      await expect.poll(() => isBusy(chat)).toBe(false)
      await chat.say('look')
      expect(await lastSaid(chat)).toContain('I got **1** image')
      expect(await endings(chat)).toEqual(['completed', 'completed'])
    })

    test('/stop cancels and empties the queue', async () => {
      const chat = await web.newConversation()
      await chat.prompt('work')
      await chat.prompt('never')
      await reached(chat, 'tool/call')
      expect((await chat.turn(() => command(chat, '/stop'))).kind).toBe('aborted')
      expect((await dataOf(chat, 'tool/result'))[0].message.content[0].isError).toBe(true)
      await chat.say('hi')
      expect(await said(chat)).toEqual(['work', 'hi', 'You said: hi'])
    })
  })

  describe('commands', () => {
    let chat
    beforeAll(async () => void (chat = await web.newConversation()))

    test('have their replies shown, from the menu or typed', async () => {
      await chat.say('/etc/hosts is a path')
      expect(await command(chat, '/compact')).toEqual({ kind: 'success', text: 'Compacted.' })
      expect(heard(chat, 'session.compress')).toHaveLength(1)
      await chat.prompt('/version')
      await reached(chat, 'hyper 0.0.0')
      await chat.prompt('/nonsense here')
      await reached(chat, 'unknown slash command: /nonsense here')
      expect(await said(chat)).toEqual(['/etc/hosts is a path', 'You said: /etc/hosts is a path'])
    })

    test('may start a turn, as may a call from outside dsh', async () => {
      expect(await chat.turn(() => command(chat, '/retry'))).toEqual(COMPLETED)
      const request = { method: 'channel.inbound', params: { text: 'from afar' } }
      await chat.turn(() => companion.client.call('hyper.call', { conversation: chat.id, request }))
      expect((await said(chat)).slice(3)).toEqual([
        'You said: /etc/hosts is a path',
        'from afar',
        'You said: from afar',
      ])
    })

    test('a new name reaches hyper, and comes back from /title', async () => {
      await web.rpc('session.rename', { sessionId: chat.id, title: '新名字' })
      await expect.poll(() => heard(chat, 'session.title')).toMatchObject([{ params: { title: '新名字' } }])
      await command(chat, '/title Other name')
      expect((await dataOf(chat, 'session/title')).at(-1).title).toBe('Other name')
    })

    test('a branch made in dsh tells hyper what came before, once', async () => {
      const branch = web.conversation((await web.rpc('session.fork', { sessionId: chat.id })).sessionId)
      await branch.say('onwards')
      await branch.say('further')
      const prompts = hyper.received(branch.id).flatMap(({ params }) => params.prompt ?? [])
      expect(prompts).toEqual([expect.stringMatching(/user: from afar.*onwards$/s), 'further'])
    })
  })

  describe.skipIf(!hasChromium)('the page (needs Chromium)', () => {
    let browser
    beforeAll(async () => {
      await web.rpc('workspace.create', { path: companion.work })
      browser = await launchBrowser()
    })
    afterAll(() => browser?.close())

    const accentOf = (page) =>
      page.evaluate(() => getComputedStyle(document.body).getPropertyValue('--dsw-alias-brand-primary'))
    const INK = '#3fb8a8'
    const PAPER = '#0b7368'

    test('draws a turn and a command in both themes, and remembers the choice', async () => {
      const { page, errors, remote } = await browser.newPage()
      const shoot = (name) =>
        process.env.SCREENSHOTS && page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` })
      await page.goto(web.url)
      const box = page.locator('textarea')
      await box.fill('/status')
      await box.press('Enter')
      await page.getByText('mode=agent').waitFor()
      await box.fill('look at this')
      await giveFile(box, 'paste', picture)
      await page.locator('img[src^="blob:"]').first().waitFor()
      await box.press('Enter')
      await page.getByText('and the folder holds').waitFor()

      const expectTurnDrawn = async () => {
        await page.getByText('The user sent a picture').first().waitFor()
        await page.getByText('ls -1').first().waitFor()
        await expect.poll(() => page.getByAltText('picture.png').evaluate((img) => img.naturalWidth)).toBe(640)
        expect(await page.getByText(/Withdrawn|Connecting to the model/).count()).toBe(0)
      }
      await expectTurnDrawn()
      expect(await accentOf(page)).toBe(INK)
      await shoot('hyper-ink')

      await box.fill('retract')
      await box.press('Enter')
      await page.getByText('Second try').waitFor()
      expect(await page.getByText('First try').count()).toBe(0)
      await page.getByRole('button', { name: /^Stop/ }).click()

      await page.getByRole('button', { name: 'Settings' }).click()
      await page.getByRole('button', { name: 'Companion' }).click()
      await page.getByRole('heading', { name: 'dsh-companion' }).waitFor()
      await page.getByLabel('Theme of the hyper profile').selectOption('Paper')
      await expect.poll(async () => (await companion.client.call('settings.get', {})).hyper.theme).toBe('hyper-paper')
      await page.evaluate(() => localStorage.removeItem('dsh-companion.hyper-theme'))
      await page.reload()
      await expectTurnDrawn()
      await expect.poll(() => accentOf(page)).toBe(PAPER)
      await shoot('hyper-paper')

      await page.getByRole('button', { name: 'Settings' }).click()
      await page.getByRole('button', { name: 'Dark' }).click()
      await expect.poll(() => page.getByLabel('Theme of the hyper profile').inputValue()).toBe('dsh')
      expect([INK, PAPER]).not.toContain(await accentOf(page))
      expect({ errors, remote }).toEqual({ errors: [], remote: [] })
    })

    test('the card offers "cannot see" in place of the modes, and only then is a draft read ahead', async () => {
      const { client } = companion
      const provider = await startProviderServer()
      onTestFinished(async () => {
        for (const key of ['hyper.textOnly', 'dsh']) await client.call('settings.set', { key })
        await provider.close()
      })
      await provider.addTo(companion)
      provider.always({ text: 'Read ahead.' })
      await client.call('settings.set', { key: 'dsh', value: { readOnPaste: true, alwaysDescribe: true } })
      const { page } = await browser.newPage()
      await page.goto(web.url)
      const box = page.locator('textarea')
      const forPixels = await textPicture(['Seen by hyper'])
      await Promise.all([page.waitForResponse(/addDraft/), giveFile(box, 'paste', forPixels)])

      await page.getByRole('button', { name: 'Settings' }).click()
      await page.getByRole('button', { name: 'Companion' }).click()
      await page.getByLabel('cannot see images').check()
      expect(await page.getByLabel('Mode for').count()).toBe(0)
      await expect.poll(async () => (await client.call('settings.get', {})).hyper.textOnly).toBe(true)
      expect(provider.calls).toEqual([])

      await page.reload()
      await giveFile(box, 'paste', picture)
      await expect.poll(() => provider.calls).toHaveLength(1)
      await box.fill('and this')
      await box.press('Enter')
      await page.getByText('Read ahead.').first().waitFor()
      expect(provider.calls).toHaveLength(1)
    })
  })

  test('a conversation reopens after dsh restarts, in the mode it forked to and with its queue', async () => {
    const before = await web.newConversation()
    await before.say('look', imagePart(picture))
    expect(await command(before, '/mode code')).toEqual({ kind: 'success', text: 'Now in code mode.' })
    await before.prompt('talk')
    await reached(before, 'far ')
    await before.prompt('waiting')
    await web.stop()

    web = await dsh.web({ profile: 'hyper' })
    const chat = web.conversation(before.id)
    await chat.prompt('recall')
    await expect.poll(() => lastSaid(chat)).toBe('code: look | talk | waiting')
    expect((await said(chat))[1]).toContain('I got **1** image')
    await web.stop()
  })

  test('another profile has neither the plugin, its themes nor its conversations', async () => {
    web = await dsh.web()
    expect((await web.rpc('session.list')).items).toEqual([])
    expect(await (await fetch(web.url)).text()).not.toContain('dsh-companion-hyper')
    expect(await (await web.newConversation()).say('hello')).toEqual(COMPLETED)
    expect(dsh.model.requests).not.toEqual([])
  })
})
