import type { KeyInfo, ProviderHealth, ProviderInfo } from '../../../shared/api/providers.ts'
import type { ProviderParts } from '../parts.ts'
import { modelsFor } from '../provider.ts'

/** What may be shown of a provider. */
export async function describeProvider({ roster, keys: store }: ProviderParts, id: string): Promise<ProviderInfo> {
  const { provider, health } = roster.get(id)
  const { kind, preset, baseUrl, region, models, local, abilities, needsKey } = provider
  const { id: _id, kind: _kind, keys: references, ...options } = provider.config
  const keys = await Promise.all(
    references.map(async (reference): Promise<KeyInfo> => {
      const found = await store.lookUp(provider, reference)
      return {
        id: reference.id,
        source: reference.env ? 'env' : reference.inMemory ? 'memory' : 'keychain',
        variable: reference.env,
        state: 'value' in found ? health.keyState(found.value, modelsFor(provider, 'vision')) : found.state,
      }
    }),
  )
  const keyless = keys.length > 0 ? keys.every(({ state }) => state !== 'ready' && state !== 'spent') : needsKey
  const hindrances: [boolean, ProviderHealth['state']][] = [
    [options.enabled === false, 'off'],
    [roster.isBlocked(provider), 'blocked'],
    [keyless, 'no_key'],
  ]
  const summary = health.summary()
  const state = hindrances.find(([holds]) => holds)?.[1] ?? summary.state
  return {
    id,
    kind,
    label: preset.label,
    baseUrl,
    region,
    models,
    options,
    local,
    abilities,
    keys,
    health: { ...summary, state },
  }
}

export function listProviders(parts: ProviderParts): Promise<ProviderInfo[]> {
  return Promise.all(parts.roster.entries.map(({ provider }) => describeProvider(parts, provider.id)))
}
