import type { Answerer } from '../../shared/api/attempt.ts'
import type { Ability, PresetInfo, Region } from '../../shared/api/providers.ts'
import type { Settings } from '../../shared/settings/index.ts'
import { providerKindSchema, type ProviderConfig, type ProviderKind } from '../../shared/settings/providers.ts'
import type { ImageLimits } from '../images/types.ts'
import { isLoopback } from '../network/proxy.ts'
import { drivers } from './drivers/index.ts'
import type { Driver, Endpoint } from './drivers/types.ts'
import { openAiCompatible, presets } from './presets.ts'

/** One entry of the chain: the user's choices laid over its preset. */
export interface Provider extends Endpoint {
  id: string
  config: ProviderConfig
  driver: Driver
  abilities: Ability[]
  region?: string
  models: string[]
  /** Whether what it is sent stays on this machine. */
  local: boolean
  needsKey: boolean
  limits: ImageLimits
}

/** Stand in for a model's name where the provider offers no choice. */
export const SEARCH_MODEL = 'search'
const ONLY_MODEL = 'vlm'

export function regionsOf(kind: ProviderKind, { presetAddresses }: Settings): Region[] {
  const { regions } = presets[kind]
  const replaced = presetAddresses[kind]
  if (!replaced) return regions
  return Object.entries(replaced).map(([id, baseUrl]) => ({
    ...regions.find((region) => region.id === id),
    id,
    baseUrl,
  }))
}

export function listPresets(settings: Settings): PresetInfo[] {
  return providerKindSchema.options.map((kind) => {
    const { label, models, key, keyVariable, local, driver } = presets[kind]
    const regions = regionsOf(kind, settings)
    return { kind, label, regions, models, key, keyVariable, local, abilities: abilitiesOf(drivers[driver]) }
  })
}

export function resolveProvider(config: ProviderConfig, settings: Settings): Provider {
  const { id, kind } = config
  const regions = regionsOf(kind, settings)
  const chosen = config.baseUrl ?? regions.find((region) => region.id === (config.region ?? region.id))?.baseUrl
  const baseUrl = chosen ? toBaseUrl(kind, chosen) : ''
  const url = URL.parse(baseUrl)
  const region = regions.find((known) => toBaseUrl(kind, known.baseUrl) === baseUrl)
  const preset = kind === 'openai' && !region ? openAiCompatible : presets[kind]
  const driver = drivers[preset.driver]
  const models = driver.models ? (config.models ?? preset.models) : []
  // Ollama passes these on to its own servers.
  const relayed = kind === 'ollama' && models.some((model) => /[:-]cloud$/.test(model))
  return {
    id,
    kind,
    config,
    preset,
    driver,
    abilities: abilitiesOf(driver),
    baseUrl,
    origin: url?.origin ?? kind,
    region: region?.id ?? config.region,
    models,
    local: url !== null && isLoopback(url) && !relayed,
    needsKey: preset.key === 'required' && region !== undefined,
    limits: {
      ...preset.limits,
      ...(config.maxImageSide && { maxSide: config.maxImageSide, maxPixels: config.maxImageSide ** 2 }),
      ...(config.maxImageBytes && { maxBytes: config.maxImageBytes }),
    },
    proxy: config.proxy,
    imageMode: config.imageMode ?? 'image_url',
    stream: preset.stream && (config.stream ?? true),
    maxTokens: config.maxTokens ?? preset.maxTokens,
  }
}

/** People paste an address in whichever form their last tool wanted. */
export function toBaseUrl(kind: ProviderKind, address: string): string {
  const url = URL.parse(address)
  if (!url) return address
  const { driver, local } = presets[kind]
  const endings = {
    openai: /\/chat\/completions$/,
    anthropic: /\/v1(\/messages)?$/,
    minimax: /\/v1$/,
    mmx: /\/v1$/,
    searxng: /\/search$/,
  }
  const path = url.pathname.replace(/\/+$/, '').replace(endings[driver], '')
  return url.origin + (path || (local ? '/v1' : '')) + url.search
}

/** The names under which a provider's attempts, and its health, are kept for one ability. */
export function modelsFor({ models, driver }: Provider, ability: Ability): string[] {
  if (ability === 'search') return [SEARCH_MODEL]
  return driver.models ? models : [ONLY_MODEL]
}

export function answererOf({ id, kind, baseUrl, imageMode }: Provider, model: string): Answerer {
  return {
    provider: id,
    kind,
    model,
    baseUrl: baseUrl || undefined,
    imageMode: model === SEARCH_MODEL ? undefined : imageMode,
  }
}

function abilitiesOf({ talk, converses, search, quota, models }: Driver): Ability[] {
  const offered = { vision: talk, converse: converses, search, quota, models }
  return (Object.keys(offered) as Ability[]).filter((ability) => offered[ability])
}
