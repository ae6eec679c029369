import type { Check, KeyInput, ProviderDraft, ProviderInfo, SaveResult } from '../../../shared/api/providers.ts'
import { CompanionError } from '../../../shared/errors.ts'
import type { KeyReference, ProviderConfig } from '../../../shared/settings/providers.ts'
import type { Call } from '../../core/index.ts'
import type { ProviderParts } from '../parts.ts'
import { modelsFor, type Provider } from '../provider.ts'
import { checkProvider } from './check.ts'
import { applyDraft, findKey } from './draft.ts'
import { describeProvider, listProviders } from './info.ts'

export async function saveProvider(
  parts: ProviderParts,
  { check: wanted, ...draft }: ProviderDraft & { check: boolean },
  call: Call,
): Promise<SaveResult> {
  const { id, key } = draft
  const drafted = applyDraft(parts, draft)
  const [bound] = drafted.config.keys
  if (
    bound &&
    !key &&
    drafted.preset.key !== 'none' &&
    !drafted.config.keys.some(({ origin }) => origin === drafted.origin)
  ) {
    const message = `The key of "${id}" was given for ${bound.origin} and is never sent elsewhere. Give a key for ${drafted.origin}, or remove the old one first.`
    throw new CompanionError('key_missing', message)
  }
  const request = {
    provider: drafted,
    mayMove: !draft.region && key !== undefined,
    findKey: () => findKey(parts, drafted, key),
  }
  const { check, provider } = wanted ? await checkProvider(parts, request, call) : { provider: drafted }
  if (check && check.code !== 'ok') return { check }
  if (modelsFor(provider, 'vision').length === 0) {
    throw new CompanionError('invalid_request', `${provider.preset.label} has no default model. Name one with --model.`)
  }

  const added = key && (await parts.keys.store(provider, key))
  await commit(parts, provider, added, (saved) => {
    const kept = saved.filter(({ origin }) => origin === provider.origin)
    return added ? [added, ...kept.slice(1)] : kept
  })
  if (check) remember(parts, id, check)
  return { provider: await describeProvider(parts, id), check }
}

export async function setKey(
  parts: ProviderParts,
  { id, key, replace, check: wanted }: { id: string; key: KeyInput; replace?: string; check: boolean },
  call: Call,
): Promise<SaveResult> {
  parts.roster.get(id)
  const provider = applyDraft(parts, { id, key })
  if (replace) referenceOf(provider, replace)
  const { check } = wanted
    ? await checkProvider(parts, { provider, findKey: () => findKey(parts, provider, key) }, call)
    : {}
  if (check && check.code !== 'ok') return { check }
  const added = await parts.keys.store(provider, key)
  await commit(parts, parts.roster.get(id).provider, added, (saved) =>
    replace ? saved.map((reference) => (reference.id === replace ? added : reference)) : [...saved, added],
  )
  return { provider: await describeProvider(parts, id), check }
}

export async function removeKey(parts: ProviderParts, id: string, keyId: string): Promise<ProviderInfo> {
  const { provider } = parts.roster.get(id)
  // The keychain goes first: while it is locked, the key would otherwise stay in it unseen.
  await parts.keys.discard(id, [referenceOf(provider, keyId)])
  update(parts, (list) =>
    list.map((config) =>
      config.id === id ? { ...config, keys: config.keys.filter((key) => key.id !== keyId) } : config,
    ),
  )
  return describeProvider(parts, id)
}

export async function removeProvider(parts: ProviderParts, id: string): Promise<null> {
  await parts.keys.discard(id, parts.roster.get(id).provider.config.keys)
  update(parts, (list) => list.filter((config) => config.id !== id))
  return null
}

export function orderProviders(parts: ProviderParts, ids: string[]): Promise<ProviderInfo[]> {
  const first = [...new Set(ids)].map((id) => parts.roster.get(id).provider.config)
  update(parts, (list) => [...first, ...list.filter(({ id }) => !ids.includes(id))])
  return listProviders(parts)
}

/** Saves a provider with a change to its keys, and takes out of the keychain whatever is then unused. */
async function commit(
  parts: ProviderParts,
  { id, config }: Provider,
  added: KeyReference | undefined,
  change: (saved: KeyReference[]) => KeyReference[],
): Promise<void> {
  const before = parts.roster.find(id)?.provider.config.keys ?? []
  const next = { ...config, keys: change(before).filter((key) => !added || !parts.keys.isLost(id, key)) }
  let unused = added ? [added] : []
  try {
    update(parts, (list) =>
      list.some((saved) => saved.id === id) ? list.map((saved) => (saved.id === id ? next : saved)) : [...list, next],
    )
    unused = before.filter((reference) => !next.keys.includes(reference))
  } finally {
    await parts.keys
      .discard(id, unused)
      .catch((error: unknown) => parts.core.log.warn({ err: error }, 'an unused key stays in the keychain'))
  }
}

function update({ core, keys }: ProviderParts, change: (list: ProviderConfig[]) => ProviderConfig[]): void {
  const { providers } = core.settings.update((settings) => void (settings.providers = change(settings.providers)))
  keys.warnOfMemory(providers)
}

/** Saving gives a provider a blank record, in which the check that it just passed is the first line. */
function remember({ roster }: ProviderParts, id: string, { attempts }: Check): void {
  for (const { model, status, latencyMs } of attempts) {
    if (status === 'ok') roster.find(id)?.health.succeeded({ model }, { latencyMs, silenceMs: latencyMs })
  }
}

function referenceOf({ id, config }: Provider, keyId: string): KeyReference {
  const reference = config.keys.find((key) => key.id === keyId)
  if (!reference) throw new CompanionError('not_found', `The provider "${id}" has no key "${keyId}".`)
  return reference
}
