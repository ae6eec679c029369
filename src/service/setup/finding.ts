import { bareKey } from '../../shared/api/providers.ts'
import type { ImportCandidate } from '../../shared/api/setup.ts'
import type { ProviderKind, ProviderOptions } from '../../shared/settings/providers.ts'
import { presets } from '../providers/presets.ts'

/** A candidate with its keys in the clear. It never leaves the service. */
export interface Finding extends Pick<ImportCandidate, 'source' | 'where' | 'settings'> {
  provider?: { kind: ProviderKind; options: ProviderOptions; keys: string[] }
}

/** Names and values, as in the environment or dsh's credentials. */
export type Variables = Record<string, string | undefined>

/** The key under `name`, then its numbered spares (`NAME_2` and up). */
export function keysNamed(name: string, variables: Variables): string[] {
  const isSpare = (other: string): boolean => other.startsWith(name) && /^_\d+$/.test(other.slice(name.length))
  const spares = Object.keys(variables).filter(isSpare)
  const names = [name, ...spares.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))]
  return [...new Set(names.flatMap((each) => bareKey(variables[each] ?? '') || []))]
}

/** A key that stands beside an address, as OPENAI_API_KEY beside OPENAI_BASE_URL, belongs to that address. */
export function presetKeys(
  variables: Variables,
  environment: Variables,
): { variable: string; provider: Finding['provider'] }[] {
  return Object.entries(presets).flatMap(([kind, { keyVariable: variable }]) => {
    const keys = variable ? keysNamed(variable, variables) : []
    if (!variable || keys.length === 0) return []
    const names = ['BASE_URL', 'API_BASE'].map((ending) => variable.replace(/API_KEY$/, ending))
    const baseUrl = [variables, environment].flatMap((place) => names.map((name) => place[name])).find(Boolean)
    return { variable, provider: { kind: kind as ProviderKind, options: { baseUrl }, keys } }
  })
}
