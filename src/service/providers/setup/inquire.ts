import type { Check, LocalServer, ProviderDraft, Quota } from '../../../shared/api/providers.ts'
import { CompanionError } from '../../../shared/errors.ts'
import type { Call } from '../../core/index.ts'
import { ProviderFailure } from '../failure.ts'
import type { ProviderParts } from '../parts.ts'
import { listPresets, resolveProvider } from '../provider.ts'
import { askDirectly, listModels } from './ask-directly.ts'
import { checkProvider } from './check.ts'
import { applyDraft, findKey } from './draft.ts'

const FIND_LIMIT_MS = 3000

export async function testProvider(parts: ProviderParts, id: string, call: Call): Promise<Check> {
  const { provider, health } = parts.roster.get(id)
  return (await checkProvider(parts, { provider, health, findKey: () => findKey(parts, provider) }, call)).check
}

export function modelsOf(parts: ProviderParts, draft: ProviderDraft, { signal }: Call): Promise<string[]> {
  const provider = applyDraft(parts, draft)
  return findKey(parts, provider, draft.key)
    .then((key) => listModels(parts, { provider, key }, signal))
    .catch(toCompanionError)
}

export async function quotaOf(parts: ProviderParts, id: string, { signal }: Call): Promise<Quota> {
  const { provider } = parts.roster.get(id)
  const quota = await findKey(parts, provider)
    .then((key) => askDirectly(parts, { provider, key }, signal, (driver, link) => driver.quota?.(link)))
    .catch(toCompanionError)
  if (!quota) throw new CompanionError('invalid_request', `${provider.preset.label} does not tell its quota.`)
  return quota
}

export async function findLocalServers(parts: ProviderParts, call: Call): Promise<LocalServer[]> {
  const settings = parts.core.settings.current
  const signal = AbortSignal.any([call.signal, AbortSignal.timeout(FIND_LIMIT_MS)])
  const found = listPresets(settings)
    .filter(({ local }) => local)
    .map(async ({ kind, label }) => {
      const provider = resolveProvider({ id: kind, kind, keys: [] }, settings)
      const models = await listModels(parts, { provider, key: undefined }, signal).catch(() => undefined)
      return models ? [{ kind, label, baseUrl: provider.baseUrl, models }] : []
    })
  return (await Promise.all(found)).flat()
}

function toCompanionError(error: unknown): never {
  if (!(error instanceof ProviderFailure)) throw error
  const { reason, message, handling } = error
  const code = reason === 'key_missing' || reason === 'keychain_locked' ? reason : 'provider_failed'
  throw new CompanionError(code, message, { details: { verdict: handling.verdict } })
}
