import { isDeepStrictEqual } from 'node:util'
import { bareKey, type Ability } from '../../shared/api/providers.ts'
import type { Selection } from '../../shared/api/vision.ts'
import { CompanionError } from '../../shared/errors.ts'
import type { Settings } from '../../shared/settings/index.ts'
import type { Core } from '../core/index.ts'
import { Health } from './health.ts'
import { modelsFor, resolveProvider, toBaseUrl, type Provider } from './provider.ts'

/** A provider, with the models that one call may ask of it. */
export interface Candidate {
  provider: Provider
  health: Health
  models: string[]
}

type Entry = Omit<Candidate, 'models'>

const abilityWords: Partial<Record<Ability, string>> = { vision: 'read images', converse: 'hold a conversation' }

/** The user's providers as the settings have them now. */
export class Roster {
  readonly #core: Core
  #entries: Entry[] = []

  constructor(core: Core) {
    this.#core = core
    this.#follow(core.settings.current)
    core.settings.onChange((next, previous) => {
      const parts = ({ providers, presetAddresses, localOnly }: Settings): unknown => [
        providers,
        presetAddresses,
        localOnly,
      ]
      if (isDeepStrictEqual(parts(next), parts(previous))) return
      this.#follow(next)
      core.events.changed('providers')
    })
  }

  get entries(): Entry[] {
    return this.#entries
  }

  find(id: string): Entry | undefined {
    return this.#entries.find(({ provider }) => provider.id === id)
  }

  get(id: string): Entry {
    const entry = this.find(id)
    if (entry) return entry
    const known = this.#entries.map(({ provider }) => provider.id).join(', ')
    throw new CompanionError(
      'not_found',
      `There is no provider "${id}". ${known ? `There are: ${known}.` : 'None is set up.'}`,
    )
  }

  isBlocked({ local }: Provider): boolean {
    return this.#core.settings.current.localOnly && !local
  }

  assertAllowed(provider: Provider): void {
    if (this.isBlocked(provider)) throw new CompanionError('local_only', notOnThisMachine(provider.id))
  }

  /** Who may be asked, in the user's order. Throws when `selection` names something that is not among them. */
  candidates(ability: Ability, { provider: id, baseUrl, model, imageMode }: Selection = {}): Candidate[] {
    const named = (id ? [this.get(id)] : this.#entries).filter(
      ({ provider }) => !baseUrl || toBaseUrl(provider.kind, baseUrl) === provider.baseUrl,
    )
    if (baseUrl && named.length === 0) {
      throw new CompanionError('forbidden', 'That base URL is not the address of a provider that the user has set up.')
    }
    const able = named.filter(
      ({ provider }) => provider.config.enabled !== false && provider.abilities.includes(ability),
    )
    const allowed = able.filter(({ provider }) => !this.isBlocked(provider))
    if ((id || baseUrl) && allowed.length === 0) {
      if (able[0]) this.assertAllowed(able[0].provider)
      const what = abilityWords[ability] ?? ability
      throw new CompanionError(
        'no_provider',
        `The provider "${named[0]?.provider.id}" is switched off or cannot ${what}.`,
      )
    }
    const all = allowed.map(({ provider, health }) => ({
      provider: imageMode ? { ...provider, imageMode } : provider,
      health,
      models: modelsFor(provider, ability),
    }))
    return (model ? withModels(all, model) : all).filter(
      // Ollama's cloud models leave the machine, also when one is asked for by name.
      ({ provider, models }) =>
        models.length > 0 &&
        !this.isBlocked(resolveProvider({ ...provider.config, models }, this.#core.settings.current)),
    )
  }

  /** Like `candidates`, for calls that have nothing to fall back on. */
  require(ability: Ability, selection: Selection, howToAdd: string): Candidate[] {
    const candidates = this.candidates(ability, selection)
    if (candidates.length > 0) return candidates
    const able = this.#entries.find(
      ({ provider }) => provider.config.enabled !== false && provider.abilities.includes(ability),
    )
    if (able) this.assertAllowed(able.provider)
    throw new CompanionError(
      'no_provider',
      `No provider that can ${abilityWords[ability] ?? ability} is set up. ${howToAdd}`,
    )
  }

  #follow(settings: Settings): void {
    const { events, redactor } = this.#core
    const next = settings.providers.map((config) => {
      for (const { env } of config.keys) if (env) redactor.add(bareKey(process.env[env] ?? ''))
      const provider = resolveProvider(config, settings)
      const known = this.find(config.id)
      return known && isDeepStrictEqual(known.provider, provider)
        ? known
        : { provider, health: new Health(provider, events, known?.health.queue) }
    })
    for (const entry of this.#entries) if (!next.includes(entry)) entry.health.clearNotices()
    this.#entries = next
  }
}

export function notOnThisMachine(id: string): string {
  return `"This machine only" is on, and the provider "${id}" is not on this machine.`
}

/** A model goes to the providers that list it. One that none lists goes to the likeliest of them. */
function withModels(candidates: Candidate[], list: string): Candidate[] {
  const asked = list
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean)
  if (asked.length === 0 || candidates.length === 0) return candidates
  const unlisted = asked.filter((name) => !candidates.some(({ models }) => models.includes(name)))
  const choosers = candidates.filter(({ provider }) => provider.abilities.includes('models'))
  const taker = choosers.find(({ models }) => asked.some((name) => models.includes(name))) ?? choosers[0]
  if (!taker && unlisted.length === asked.length) {
    throw new CompanionError(
      'invalid_request',
      `No provider offers a choice of model, so "${list}" cannot be asked for.`,
    )
  }
  return candidates
    .map((candidate) => ({
      ...candidate,
      models: asked.filter(
        (name) => candidate.models.includes(name) || (candidate === taker && unlisted.includes(name)),
      ),
    }))
    .filter(({ models }) => models.length > 0)
    .toSorted((a, b) => asked.indexOf(a.models[0] ?? '') - asked.indexOf(b.models[0] ?? ''))
}
