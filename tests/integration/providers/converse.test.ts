import { describe, expect, test } from 'vitest'
import { outline, useRig } from '../../support/provider-rig.ts'
import { errors } from '../../support/provider-server.ts'

const { companion, client, first, second, image, addBoth, set } = await useRig()

const text = (words: string) => ({ type: 'text' as const, text: words })
const picture = { type: 'image' as const, image }
const tools = [{ name: 'read_file', description: 'Reads a file.', parameters: { type: 'object' } }]
const opening = { role: 'user' as const, content: [picture, text('Fix this.')] }

async function converse(request = {}) {
  const events: unknown[] = []
  const result = await client
    .call(
      'providers.converse',
      { system: 'Be brief.', messages: [opening], tools, ...request },
      { onEvent: (event) => events.push(event) },
    )
    .catch((error) => error)
  return { result, events }
}

const afterTools = [
  opening,
  {
    role: 'assistant',
    text: '',
    toolCalls: ['a:1', 'b'].map((id) => ({ id, name: 'read_file', arguments: '{"path":"x"}' })),
  },
  { role: 'tool', toolCallId: 'a:1', content: [text('A picture.'), picture] },
  { role: 'tool', toolCallId: 'b', content: [text('No such file.')], isError: true },
]

describe.each(['openai', 'anthropic'])('through %s', (kind) => {
  test.each([true, false])('text comes first, then whole tool calls (stream: %s)', async (stream) => {
    await first.addTo(companion, { kind, stream })
    first.next({ text: 'Looking.', toolCalls: ['a', 'b'].map((path) => ({ name: 'read_file', arguments: { path } })) })
    const { result, events } = await converse()
    const toolCalls = ['a', 'b'].map((path, index) => ({
      id: `call_${index}`,
      name: 'read_file',
      arguments: `{"path":"${path}"}`,
    }))
    expect(events).toEqual([text('Looking.'), ...toolCalls.map((call) => ({ type: 'toolCall', call }))])
    expect(result).toMatchObject({
      text: 'Looking.',
      toolCalls,
      finish: 'tool_calls',
      usage: { inputTokens: 120, outputTokens: 30 },
    })
    expect(first.calls[0].images).toHaveLength(1)
  })

  test('a reply at the token limit says so, and its broken tool call is dropped', async () => {
    await first.addTo(companion, { kind })
    first.next({ text: 'Let me', finish: 'length', toolCalls: [{ name: 'read_file', arguments: {} }] })
    expect((await converse({ maxTokens: 5 })).result).toMatchObject({ finish: 'length', toolCalls: [] })
    expect(first.calls[0].body.max_tokens).toBe(5)
  })
})

test("OpenAI gets a tool's image in a user message after all the results", async () => {
  await first.addTo(companion)
  await converse({ messages: afterTools })
  const { body } = first.calls[0]
  expect(body.tools).toEqual([{ type: 'function', function: tools[0] }])
  expect(body.messages).toMatchObject([
    { role: 'system', content: 'Be brief.' },
    { role: 'user' },
    {
      role: 'assistant',
      tool_calls: [{ id: 'a:1', function: { name: 'read_file', arguments: '{"path":"x"}' } }, { id: 'b' }],
    },
    { role: 'tool', tool_call_id: 'a:1', content: 'A picture.' },
    { role: 'tool', tool_call_id: 'b', content: 'No such file.' },
    { role: 'user', content: [{ type: 'text' }, { type: 'image_url' }] },
  ])
})

test('Anthropic gets it inside the result', async () => {
  await first.addTo(companion, { kind: 'anthropic' })
  await converse({ messages: afterTools })
  expect(first.calls[0].body).toMatchObject({
    system: 'Be brief.',
    tools: [{ name: 'read_file', input_schema: { type: 'object' } }],
    messages: [
      { role: 'user' },
      { role: 'assistant', content: [{ type: 'tool_use', id: 'a_1', input: { path: 'x' } }, { id: 'b' }] },
      {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: 'a_1', content: [{ type: 'text' }, { type: 'image' }] }],
      },
      { role: 'user', content: [{ type: 'tool_result', is_error: true }] },
    ],
  })
})

test('a failure before any text goes to the next provider, and is recorded as a route', async () => {
  await addBoth()
  first.next(errors.server)
  second.next({ toolCalls: [{ name: 'read_file', arguments: {} }] })
  expect(outline((await converse()).result)).toEqual(['first:network', 'second:ok'])
  const { entries } = await client.call('history.list', { limit: 1 })
  expect(entries).toMatchObject([
    { kind: 'route', prompt: 'Fix this.', images: [{ id: image }], by: { provider: 'second' } },
  ])
})

test('text that was sent is never followed by that of another provider', async () => {
  await addBoth()
  first.next({ text: 'Half', midway: 'drop' })
  const { result, events } = await converse()
  expect([result.code, events, second.calls]).toEqual(['provider_failed', [text('Half')], []])
})

test('an answer that keeps coming may outlast the deadline', async () => {
  await first.addTo(companion)
  await set('vision.deadlineSeconds', 1.5)
  first.next({ text: Array.from({ length: 20 }, (_, index) => `${index} `), gapMs: 100 })
  expect((await converse()).result).toMatchObject({ finish: 'stop', text: expect.stringMatching(/ 19$/) })
})

test('MiniMax cannot converse, and an unknown image is named as such', async () => {
  await first.addTo(companion, { kind: 'minimax' })
  expect((await converse()).result.code).toBe('no_provider')
  await second.addTo(companion, { id: 'second' })
  const messages = [{ role: 'user', content: [{ type: 'image', image: 'f'.repeat(64) }] }]
  expect((await converse({ messages })).result.code).toBe('image_unknown')
})
