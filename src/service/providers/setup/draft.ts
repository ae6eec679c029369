import type { KeyInput, ProviderDraft } from '../../../shared/api/providers.ts'
import { CompanionError } from '../../../shared/errors.ts'
import { providerKindSchema, type ProviderConfig } from '../../../shared/settings/providers.ts'
import type { ProviderParts } from '../parts.ts'
import { regionsOf, resolveProvider, type Provider } from '../provider.ts'

/** The provider that a draft would give, laid over the saved one of the same id. Nothing is saved. */
export function applyDraft(
  { core, roster }: ProviderParts,
  { id, kind: asked, reset = [], key, ...options }: ProviderDraft,
): Provider {
  if (key && 'value' in key) core.redactor.add(key.value)
  const settings = core.settings.current
  const saved = roster.find(id)?.provider.config
  const kind = asked ?? saved?.kind ?? providerKindSchema.safeParse(id).data
  if (!kind) throw new CompanionError('invalid_request', `"${id}" is a new provider, so it needs a kind.`)

  const config: ProviderConfig = saved?.kind === kind ? { ...saved } : { id, kind, keys: saved?.keys ?? [] }
  for (const name of reset) delete config[name]
  if (options.region) delete config.baseUrl
  Object.assign(config, Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)))

  const provider = resolveProvider(config, settings)
  const { label, driver, key: keyUse } = provider.preset
  const regions = regionsOf(kind, settings).map((region) => region.id)
  if (options.region && regions.length > 0 && !regions.includes(options.region)) {
    throw new CompanionError(
      'invalid_request',
      `${label} has no region "${options.region}". It has: ${regions.join(', ')}.`,
    )
  }
  if (!provider.baseUrl && driver !== 'mmx') throw new CompanionError('invalid_request', `${label} needs a base URL.`)
  if (key && keyUse === 'none') throw new CompanionError('invalid_request', `${label} takes no key.`)
  return provider
}

/** The key that was just given, or else the saved one that would be used first. */
export async function findKey(
  { keys, roster }: ProviderParts,
  provider: Provider,
  given?: KeyInput,
): Promise<string | undefined> {
  if (given) {
    const found = keys.given(given)
    if ('failure' in found) throw found.failure
    return found.value
  }
  const usable = await keys.usable(provider)
  const health = roster.find(provider.id)?.health
  return usable.find((key) => health?.keyState(key, provider.models) === 'ready') ?? usable[0]
}
