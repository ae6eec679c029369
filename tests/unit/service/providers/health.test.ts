import { afterEach, expect, test, vi } from 'vitest'
import { Events } from '../../../../src/service/core/events.ts'
import { toQuota } from '../../../../src/service/providers/drivers/minimax.ts'
import { ProviderFailure } from '../../../../src/service/providers/failure.ts'
import { Health } from '../../../../src/service/providers/health.ts'
import { resolveProvider, toBaseUrl } from '../../../../src/service/providers/provider.ts'
import { settingsSchema } from '../../../../src/shared/settings/index.ts'

const providerOf = (config) =>
  resolveProvider({ id: 'p', keys: [], models: ['m'], ...config }, settingsSchema.parse({}))
const healthOf = (config) => new Health(providerOf(config), new Events())
const compatible = { kind: 'openai', baseUrl: 'https://host.test/v1' }

afterEach(() => void vi.useRealTimers())

test.each([
  [compatible, 'm', 8],
  [{ ...compatible, stream: false }, 'm', 30],
  [{ kind: 'sensenova' }, 'sensenova-6.8-flash-lite', 8],
  [{ kind: 'sensenova' }, 'kimi-k3', 25],
  [{ kind: 'minimax' }, 'vlm', 30],
  [{ kind: 'minimax' }, 'search', 8],
  [{ kind: 'ollama' }, 'm', 60],
])('%j first waits for %s for %i s', (config, model, seconds) => {
  expect(healthOf(config).waitMs(model)).toBe(seconds * 1000)
})

test('a wait grows at once for a slow provider, and shrinks only after many quick answers', () => {
  const health = healthOf({ kind: 'minimax' })
  const waits = [20_000, ...Array(20).fill(1000)].map(
    (silenceMs) => (health.heardAfter('vlm', silenceMs), health.waitMs('vlm')),
  )
  expect([waits[0], waits[19], waits[20]]).toEqual([40_000, 40_000, 15_000])
})

test('a rest doubles up to ten minutes, and failures at one time count once', () => {
  vi.useFakeTimers()
  const health = healthOf(compatible)
  const rests = Array.from({ length: 7 }, () => {
    for (let tile = 0; tile < 3; tile++) health.failed({ model: 'm' }, new ProviderFailure('server', 'Down.'), ['m'])
    const rest = health.summary().retryAt! - Date.now()
    vi.advanceTimersByTime(rest)
    return rest / 1000
  })
  expect(rests).toEqual([30, 60, 120, 240, 480, 600, 600])
})

test.each([
  ['openai', 'https://Host.test/v1/chat/completions/', 'https://host.test/v1'],
  ['openai', 'https://host.test/deploy?api-version=1', 'https://host.test/deploy?api-version=1'],
  ['ollama', 'http://localhost:11434', 'http://localhost:11434/v1'],
  ['anthropic', 'https://host.test/anthropic/v1/messages', 'https://host.test/anthropic'],
  ['searxng', 'https://host.test/search', 'https://host.test'],
] as const)('for %s, %s means %s', (kind, given, meant) => {
  expect(toBaseUrl(kind, given)).toBe(meant)
})

test("MiniMax's quota rows are read as its own client reads them", () => {
  const rows = [
    {
      model_name: 'counted',
      current_interval_total_count: 200,
      current_interval_usage_count: 50,
      current_weekly_status: 3,
    },
    { model_name: 'not in the plan', current_interval_status: 3, current_weekly_status: 3 },
  ]
  expect(toQuota({ model_remains: rows }).windows).toEqual([
    { name: 'counted', period: 'interval', remainingPercent: 25 },
    { name: 'counted', period: 'week' },
  ])
})
