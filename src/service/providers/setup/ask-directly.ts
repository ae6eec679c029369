import type { Driver, Link, ListedModel } from '../drivers/types.ts'
import { ProviderFailure } from '../failure.ts'
import type { ProviderParts } from '../parts.ts'
import { regionsOf, resolveProvider, type Provider } from '../provider.ts'

/** One provider with one key, outside the chain. */
export interface Target {
  provider: Provider
  key: string | undefined
}

const LIMIT_MS = 15_000

/** For questions that cost nothing and carry no content of the user's, such as the list of models. */
export async function askDirectly<Reply>(
  { core, network, roster }: ProviderParts,
  { provider, key }: Target,
  signal: AbortSignal,
  request: (driver: Driver, link: Link) => Promise<Reply> | undefined,
): Promise<Reply | undefined> {
  roster.assertAllowed(provider)
  const limit = AbortSignal.timeout(LIMIT_MS)
  const link = {
    core,
    network,
    endpoint: provider,
    model: '',
    key,
    signal: AbortSignal.any([signal, limit]),
    alive: () => {},
  }
  try {
    return await request(provider.driver, link)
  } catch (error) {
    throw limit.aborted ? new ProviderFailure('timeout', `Nothing came for ${LIMIT_MS / 1000} s.`) : error
  }
}

const NAMED_FOR_SIGHT = /vl\b|vision|llava|moondream|minicpm-v|gemma-?[3-9]|pixtral|qwen3\.[5-9]|\dv\b/i

/** Those that say they see come first, then those whose names suggest it; those that cannot talk come last. */
export async function listModels(parts: ProviderParts, target: Target, signal: AbortSignal): Promise<string[]> {
  const models = (await askDirectly(parts, target, signal, (driver, link) => driver.models?.(link))) ?? []
  const rank = ({ id, sees }: ListedModel): number => {
    if (/embed|rerank/i.test(id)) return 3
    return sees || target.provider.preset.models.includes(id) ? 0 : NAMED_FOR_SIGHT.test(id) ? 1 : 2
  }
  return models.toSorted((a, b) => rank(a) - rank(b)).map(({ id }) => id)
}

/** Asks the vendor's other sites whether they know the key. With a base URL, the key goes nowhere else. */
export async function findRegion(
  parts: ProviderParts,
  { provider, key }: Target,
  signal: AbortSignal,
): Promise<{ accepting?: Provider; unanswered?: string }> {
  const settings = parts.core.settings.current
  const regions = provider.config.baseUrl || !key ? [] : regionsOf(provider.kind, settings)
  let unanswered: string | undefined
  for (const { id: region } of regions.filter(({ id }) => id !== provider.region)) {
    const moved = resolveProvider({ ...provider.config, region }, settings)
    try {
      await askDirectly<unknown>(parts, { provider: moved, key }, signal, (driver, link) =>
        (driver.quota ?? driver.models)?.(link),
      )
      return { accepting: moved }
    } catch (error) {
      if (!(error instanceof ProviderFailure)) throw error
      if (error.reason === 'no_quota') return { accepting: moved }
      if (error.reason !== 'bad_key') unanswered = region
    }
  }
  return { unanswered }
}
