import { expect, test } from 'vitest'
import { classify, isErrorBody } from '../../../../src/service/providers/classify.ts'

const error = (fields) => ({ error: fields })
const billing = 'You exceeded your current quota, please check your plan and billing details.'
const classOf = (kind, status, body, retryAfter?) => classify({ kind, status, body, retryAfter }, (text) => text)

test.each([
  ['sensenova', 401, error({ code: 16, message: 'Forbidden' }), 'bad_key'],
  ['sensenova', 403, error({ type: 'permission_denied_error', code: '7', message: 'denied' }), 'unknown_model'],
  ['sensenova', 404, error({ type: 'not_found_error', code: '5', message: 'model is not found' }), 'unknown_model'],
  ['sensenova', 400, error({ code: 'data_inspection_failed', message: 'inference request is invalid' }), 'moderation'],
  ['sensenova', 400, error({ type: 'invalid_request_error', code: '3', message: 'bad' }), 'bad_input'],
  ['sensenova', 408, error({ type: 'canceled_error', code: '1', message: 'canceled' }), 'server'],
  ['sensenova', 429, error({ code: 'insufficient_quota', message: 'rpm exhausted' }), 'rate_limited'],
  ['sensenova', 429, error({ code: 'Throttling.BurstRate', message: 'slow down' }), 'rate_limited'],
  ['sensenova', 429, error({ code: 'insufficient_quota', message: 'token plan entitlement exhausted' }), 'no_quota'],
  ['dashscope', 429, error({ code: 'insufficient_quota', message: billing }), 'rate_limited'],
  ['dashscope', 400, error({ code: 'Arrearage', message: 'Access denied' }), 'no_quota'],
  ['dashscope', 413, error({ message: 'Exceeded limit on max bytes per data-uri item' }), 'bad_input'],
  ['openai', 429, error({ code: 'insufficient_quota', message: billing }), 'no_quota'],
  ['openai', 403, error({ code: 'unsupported_country_region_territory', message: 'Not supported' }), 'server'],
  ['openai', 403, '<html>Blocked</html>', 'server'],
  ['openai', 404, '404 page not found', 'wrong_address'],
  [
    'openai',
    400,
    error({ message: 'Invalid content type. image_url is only supported by certain models.' }),
    'cannot_see',
  ],
  ['deepseek', 402, error({ message: 'Insufficient Balance' }), 'no_quota'],
  ['deepseek', 400, error({ message: 'unknown variant `image_url`, expected `text`' }), 'cannot_see'],
  ['zhipu', 400, error({ code: '1301', message: '系统检测到输入或生成内容可能包含不安全或敏感内容' }), 'moderation'],
  ['zhipu', 429, error({ code: '1113', message: '您的账户已欠费' }), 'no_quota'],
  ['zhipu', 429, error({ code: '1302', message: '并发数过高' }), 'rate_limited'],
  ['openrouter', 403, error({ code: 403, message: 'Your input was flagged' }), 'moderation'],
  ['openrouter', 200, error({ code: 429, message: 'Upstream is busy' }), 'rate_limited'],
  ['gemini', 429, [error({ code: 429, message: billing, status: 'RESOURCE_EXHAUSTED' })], 'rate_limited'],
  [
    'gemini',
    400,
    [error({ code: 400, message: 'Please pass a valid API key', status: 'INVALID_ARGUMENT' })],
    'bad_key',
  ],
  ['anthropic', 400, error({ type: 'invalid_request_error', message: 'Your credit balance is too low' }), 'no_quota'],
  ['anthropic', 404, error({ type: 'not_found_error', message: 'model: claude-none' }), 'unknown_model'],
  ['anthropic', 529, error({ type: 'overloaded_error', message: 'Overloaded' }), 'server'],
  ['ollama', 404, error({ message: 'model "llava" not found, try pulling it first' }), 'unknown_model'],
  ['lmstudio', 400, { error: "'url' field must be a base64 encoded image." }, 'bad_input'],
  [
    'llamacpp',
    500,
    error({ code: 500, message: 'image input is not supported - hint: provide the mmproj' }),
    'cannot_see',
  ],
  ['minimax', 200, { base_resp: { status_code: 2049, status_msg: 'invalid api key' } }, 'bad_key'],
  ['minimax', 200, { base_resp: { status_code: 1008, status_msg: 'insufficient balance' } }, 'no_quota'],
  ['minimax', 402, 'Payment Required', 'no_quota'],
  // One image that is refused must not put a provider to rest.
  ['openai', 400, error({ message: 'This image format is not supported' }), 'bad_input'],
  ['openai', 400, error({ message: 'Does not support more than one image' }), 'bad_input'],
])('%s, HTTP %i, %j is %s', (kind, status, body, reason) => {
  expect(classOf(kind, status, body).reason).toBe(reason)
})

test("the message has the cause, the codes and the provider's words", () => {
  expect(classOf('openai', 401, error({ code: 'invalid_api_key', message: 'Incorrect\nkey' })).message).toBe(
    'The key was refused (HTTP 401, code invalid_api_key): Incorrect key',
  )
})

test('Retry-After is read as seconds or as a date', () => {
  const delay = (header) => classOf('openai', 429, {}, header).particulars.retryAfterMs
  expect([delay('7'), delay('soon'), delay('Thu, 01 Jan 1970 00:00:00 GMT')]).toEqual([7000, undefined, undefined])
  expect(delay(new Date(Date.now() + 86_400_000).toUTCString())).toBeGreaterThan(80_000_000)
})

test('a success is no error', () => {
  expect(
    [
      { error: null, choices: [] },
      { content: 'x', base_resp: { status_code: 0 } },
    ].map(isErrorBody),
  ).toEqual([false, false])
})
