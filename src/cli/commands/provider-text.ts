import type { Check, KeyInfo, PresetInfo, ProviderInfo, Quota } from '../../shared/api/providers.ts'
import { table } from '../output.ts'

const keyStates: Record<KeyInfo['state'], string> = {
  ready: '',
  missing: 'missing',
  locked: 'locked',
  dead: 'refused',
  spent: 'out of quota',
  other_origin: 'for another address',
}

export function providersText(providers: ProviderInfo[]): string {
  if (providers.length === 0)
    return 'No provider is set up, so on-device OCR reads text only. See "dsh-companion provider add --help".'
  const rows = providers.map(({ id, kind, baseUrl, models, keys, health }) => [
    id,
    kind,
    healthText(health),
    keys.map(keyText).join(', ') || 'none',
    baseUrl,
    models.join(','),
  ])
  const troubles = providers.flatMap(({ id, health: { state, lastFailure } }) =>
    lastFailure && state !== 'ok' ? `${id}: ${lastFailure.message}` : [],
  )
  return [table([['ID', 'KIND', 'STATE', 'KEYS', 'ADDRESS', 'MODELS'], ...rows]), ...troubles].join('\n')
}

export function keyText({ source, variable, state }: KeyInfo): string {
  return `${variable ? `$${variable}` : source}${keyStates[state] && ` (${keyStates[state]})`}`
}

function healthText({ state, retryAt = 0, latencyMs = 0 }: ProviderInfo['health']): string {
  return {
    ok: `ok, ${seconds(latencyMs)}`,
    unknown: 'not used yet',
    cooling: `resting for ${Math.ceil((retryAt - Date.now()) / 1000)} s`,
    no_key: 'no working key',
    blocked: 'not on this machine',
    off: 'off',
  }[state]
}

export function checkText({ code, message, region, model, latencyMs, search, quota }: Check): string {
  if (code === 'wrong_region') return `${message} Use --region ${region}. [${code}]`
  if (model && (code === 'unknown_model' || code === 'cannot_see'))
    return `${message} [${code}]\nName a model other than "${model}" with --model.`
  if (code !== 'ok') return `${message} [${code}]`
  const lines = [`${message} (${seconds(latencyMs)})`, search && `Search: ${search.message}`, quota && quotaText(quota)]
  return lines.filter(Boolean).join('\n')
}

export function quotaText({ windows, balance }: Quota): string {
  const rows = windows.map(({ name, period, remainingPercent, resetsAt }) => [
    name,
    period === 'week' ? 'this week' : 'this interval',
    remainingPercent === undefined ? 'unlimited' : `${Math.round(remainingPercent)}% left`,
    resetsAt ? `until ${new Date(resetsAt).toLocaleString()}` : '',
  ])
  return [table(rows), balance && `Balance: ${balance}`].filter(Boolean).join('\n') || 'The provider reports no quota.'
}

export function presetsText(presets: PresetInfo[]): string {
  const rows = presets.map(({ kind, regions, key, models }) => [
    kind,
    key,
    regions.length > 1 ? regions.map(({ id }) => id).join(',') : '',
    regions[0]?.keyPage ?? '',
    models.join(','),
  ])
  return table([['KIND', 'KEY', 'REGIONS', 'KEY PAGE', 'MODELS'], ...rows])
}

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`
}
