import path from 'node:path'
import type { PluginSettings } from '../../shared/api/plugin.ts'
import { PLUGIN_SETTINGS_FILE, VISION_ROUTE, type Mode } from '../../shared/plugin.ts'
import type { ModelName } from './dsh.ts'
import { readJson } from './surroundings.ts'

/** The settings as they apply to the profile that runs. */
export interface ProfileSettings extends Omit<PluginSettings['dsh'], 'profiles' | 'visionModel'> {
  served: boolean
  /** The profile's own choice, where it has one; `mode` is the one in force. */
  ownMode?: Mode
  sharedMode: Mode
  /** Where route mode and the child agent send images; absent when there is no such model. */
  visionModel?: ModelName
  canSearch: boolean
  deadlineMs: number
}

/** In force until the service has run once. */
export const initialSettings: PluginSettings = {
  dsh: {
    mode: 'describe',
    alwaysDescribe: false,
    modelSees: {},
    childAgent: false,
    webSearch: 'fallback',
    readOnPaste: false,
    profiles: {},
  },
  localOnly: false,
  canSearch: false,
  canSee: false,
  deadlineSeconds: 90,
}

export function lastPublishedSettings(home: string): PluginSettings {
  const published = readJson<PluginSettings>(path.join(home, PLUGIN_SETTINGS_FILE))
  return { ...initialSettings, ...published, dsh: { ...initialSettings.dsh, ...published?.dsh } }
}

export function forProfile(settings: PluginSettings, profile: string): ProfileSettings {
  const { dsh, localOnly, canSearch, canSee, deadlineSeconds } = settings
  const { profiles, visionModel, ...shared } = dsh
  const own = profiles[profile]
  const ours = canSee ? VISION_ROUTE : undefined
  return {
    ...shared,
    served: own?.served ?? true,
    mode: own?.mode ?? dsh.mode,
    ownMode: own?.mode,
    sharedMode: dsh.mode,
    // dsh does not say where its models run, so "this machine only" rules them all out.
    visionModel: localOnly ? ours : (visionModel ?? ours),
    canSearch,
    deadlineMs: Math.ceil(deadlineSeconds * 1000),
  }
}
