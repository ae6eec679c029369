import { t } from 'i18next'
import type { LocalServer, PresetInfo } from '../../shared/api/providers.ts'

/** Something that can be added: a preset, a server that was found running, or any OpenAI-compatible address. */
export interface Choice {
  /** The id that the provider gets, if it is free. */
  id: string
  label: string
  preset: PresetInfo
  /** The user gives the address, and the models. */
  ownAddress: boolean
  found?: LocalServer
}

export function choicesOf(presets: PresetInfo[], servers: LocalServer[] = []): Choice[] {
  const choices = presets.map((preset): Choice => {
    const { kind, label, local, regions } = preset
    const found = servers.find((server) => server.kind === kind)
    return { id: kind, label, preset, ownAddress: local || (regions.length === 0 && kind !== 'mmx'), found }
  })
  const openai = presets.find(({ kind }) => kind === 'openai')!
  const preset: PresetInfo = { ...openai, regions: [], models: [], key: 'optional', keyVariable: undefined }
  return [...choices, { id: 'custom', label: t('providers.compatible'), preset, ownAddress: true }]
}

export function freeId(wanted: string, taken: string[]): string {
  let id = wanted
  for (let count = 2; taken.includes(id); count++) id = `${wanted}-${count}`
  return id
}

export function regionName(id: string): string {
  return id === 'cn' || id === 'global' ? t(`providers.region.${id}`) : id
}
