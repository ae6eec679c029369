import fc from 'fast-check'
import { expect, test } from 'vitest'
import { KeyMask, PLACEHOLDER } from '../../../../src/service/backups/key-mask.ts'
import { refillKeys } from '../../../../src/service/backups/refill-keys.ts'
import { Redactor } from '../../../../src/service/core/redactor.ts'

const redactor = new Redactor()
const mask = new KeyMask(Buffer.from('salt'), redactor)
const masked = (text, file = 'settings.yaml') => mask.apply(file, Buffer.from(text))
const keysIn = (text, file) => [...masked(text, file).keys.values()]

// Of no known shape, so only its place gives it away.
const KEY = 'plum-77-harbour'

test.each([
  `apiKey: ${KEY}`,
  `  api_key: "${KEY}" # mine\r\n`,
  `- config: {accessToken: '${KEY}', model: a}`,
  `config: {token: ${KEY},model: a}`,
  `config: { token: ${KEY} } # mine`,
  `{"secret":"${KEY}"}`,
  `# apiKey: ${KEY}`,
  `apiKey:${KEY}`,
  `apiKey：${KEY}`,
  `apiKey: "${KEY}`,
  `apiKey: &shared ${KEY}`,
  `apiKey: >-\n  ${KEY}\nmodel: a`,
  `apiKey:\r  ${KEY}\rmodel: a`,
  `apiKeys:\n- ${KEY}\nmodel: a`,
  `apiKeys: [${KEY}]`,
  `apiKey: !!js "process.env.MY_KEY ?? '${KEY}'"`,
  `env:\n  SENSENOVA_API_KEY_2: ${KEY}`,
  `headers:\n  x-api-key: ${KEY}`,
  `header: Bearer ${KEY}`,
  `url: https://me:${KEY}@example.test/v1`,
  `url: https://example.test/v1?api_key=${KEY}&a=1`,
  `args: ["--api-key", "${KEY}"]`,
  `args:\n  - --token\n  - ${KEY}`,
  `command: run --api-key=${KEY}`,
  `apiKeys:\n  main: ${KEY}\nmodel: gpt-4o-2024`,
  `keys: {main: ${KEY}, model: gpt-4o-2024}`,
  `{"credentials": {"deepseek": "${KEY}"}, "other": "gpt-4o-2024"}`,
  `auth:\n  user: someone-2024\n  value: ${KEY}`,
  `env:\n  - name: API_KEY\n    value: ${KEY}\n  - name: A\n    value: gpt-4o-2024`,
  `env: ["API_KEY=${KEY}", "--other"]`,
  `apiKey: "a\n  ${KEY}"`,
  `apiKey: |2\n  ${KEY}`,
  `apiKey: &shared\n  ${KEY}`,
  `apiKey: !secret ${KEY}`,
  `apiKey: !!js |\n  process.env.MY_KEY_2 ?? \`${KEY}\``,
  `? apiKey\n: ${KEY}`,
  `shared: &mine ${KEY}\napiKey: *mine`,
  `{\n\t"apiKey":\n\t\t"${KEY}",\n\t"other": "gpt-4o-2024"\n}`,
  `apiKeys: [\n# mine\n${KEY}\n]\nother: gpt-4o-2024`,
  `# apiKeys:\n#   - ${KEY}\n# other: gpt-4o-2024`,
  `apiKeys:\n  # - ${KEY}`,
  `config: "{\\"apiKey\\":\\"${KEY}\\"}"`,
  `MINIMAX_API_KEY_GLOBAL: ${KEY}`,
  `sk: ${KEY}`,
  `token: Token ${KEY}`,
  `# 密钥：${KEY}`,
  `# 旧的key ${KEY}`,
  `url: https://${KEY}@example.test/v1`,
])('finds the key in %j', (text) => {
  expect(keysIn(text)).toEqual([KEY])
})

test.each(['cGx1bS03Nw==', '123456:plum-harbour', '!plum-77', '*plum-77', 'plum 77 harbour', '(plum-77)'])(
  'takes all of the password %s',
  (password) => {
    expect(keysIn(`password: ${password}\nother: 1`)).toEqual([password])
    expect(keysIn(`{"password":"${password}","other":1}`)).toEqual([password])
  },
)

test('a key is hidden wherever else the file repeats it', () => {
  expect(masked(`note: was ${KEY}\napiKey: ${KEY}`).text).not.toContain(KEY)
})

test('in a manifest, a named key counts and a package does not', () => {
  const dependencies = { 'dsh-secrets': `github:me/secrets#${'a1'.repeat(20)}`, 'js-tokens': '>=4.0.0' }
  expect(keysIn(JSON.stringify({ dependencies, config: { apiKey: KEY } }), 'package.json')).toEqual([KEY])
})

test('a file full of unclosed lists is read to its end', () => {
  expect(keysIn(`${'apiKey: ['.repeat(20_000)}${KEY}`)).toEqual([KEY])
})

test.each([
  'sk-abcdefghijklmnopqrstuvwxyz',
  'eyJhbGciOiJSUzI1NiJ9.eyJHcm91cE5hbWUiOiJ4In0.c2lnbmF0dXJl',
  '0123456789abcdef0123456789abcdef.Qw3rTy12Ui34Op56',
])('finds %s by its shape alone', (key) => {
  expect(keysIn(`note: ${key}\n`)).toEqual([key])
})

test('finds a key that the service holds, wherever it stands', () => {
  redactor.add('plain-words-only')
  expect(keysIn('note: use plain-words-only here')).toEqual(['plain-words-only'])
})

test('finds keys in a file saved as UTF-16', () => {
  const { text } = mask.apply('settings.yaml', Buffer.from(`\uFEFFapiKey: ${KEY}`, 'utf16le'))
  expect(text.replaceAll(PLACEHOLDER, '')).toBe('apiKey: ')
})

test.each([
  'apiKeyEnv: DEEPSEEK_API_KEY',
  'apiKey: !!js process.env.MY_KEY',
  'apiKey: ${MY_KEY}',
  'keyRef: SENSENOVA_API_KEY',
  'maxTokens: 4096',
  'useToken: true',
  'key: enter',
  'auth:\n  mode: none',
  'credentials:\n  provider: local-store-2\n  path: ~/.keys/a1.yaml\nmodel: gpt-4o-2024',
  '- config:\n    maxTokens: 8192\n# see the notes of 2026-10-01\n- id: deepseek-v4-flash',
  'apiKey: "" # ask someone for one\nmodel: gpt-4o-2024',
  'prompt: |\n  The key: be brief and exact.',
  'model: claude-3-5-sonnet-20241022',
  'baseURL: https://dashscope.example.test/compatible-mode/v1',
])('leaves %j alone', (text) => {
  expect(keysIn(text)).toEqual([])
})

test('in a lockfile, hashes and package names are no keys, but a password in an address is', () => {
  const lock = `js-tokens: npm:other@4\nintegrity: sha512-${'a1B2'.repeat(20)}==\ntarball: https://me:${KEY}@example.test/a.tgz`
  expect(keysIn(lock, 'profiles/web/pnpm-lock.yaml')).toEqual([KEY])
})

test('any bytes come back exactly', async () => {
  const piece = fc.oneof(
    fc.constantFrom(`apiKey: ${KEY}`, '\n', 'token: "', 'sk-0123456789abcdef', '$&'),
    fc.string({ unit: 'binary-ascii' }),
  )
  const property = fc.asyncProperty(fc.array(piece), fc.uint8Array(), async (pieces, tail) => {
    const bytes = Buffer.concat([Buffer.from(`#${pieces.join('')}`), tail])
    const { text, keys } = mask.apply('settings.yaml', bytes)
    expect(await refillKeys(text, undefined, { find: async (reference) => keys.get(reference) })).toEqual({
      bytes,
      missing: [],
    })
  })
  await fc.assert(property, { seed: 5, numRuns: 200 })
})

test('a renewed key is taken from the live file, but never one that belongs to another address', async () => {
  const emptyVault = { find: async () => undefined }
  const row = (host, key) => `- id: a\n  config:\n    url: https://${host}/v1\n    apiKey: "${key}"\n`
  const { text } = masked(row('one.test', KEY))
  const renewed = await refillKeys(text, masked(row('one.test', 'renewed-1')), emptyVault)
  expect([String(renewed.bytes), renewed.missing]).toEqual([row('one.test', 'renewed-1'), []])
  const moved = await refillKeys(text, masked(row('two.test', 'other-2')), emptyVault)
  expect([String(moved.bytes), moved.missing]).toEqual([row('one.test', ''), ['apiKey']])
})
