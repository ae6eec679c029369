import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { DshProfile } from '../../shared/api/dsh.ts'
import type { PluginFeature } from '../../shared/api/plugin.ts'
import { changeSetting, useSettings } from '../data/settings.ts'
import { Select, Switch } from '../ui/controls.tsx'
import { formatList } from '../ui/format.ts'
import { Row } from '../ui/layout.tsx'
import { Badge } from '../ui/states.tsx'
import { modes } from './behaviour.tsx'

const tones = { optedOut: 'plain', restart: 'warn', loaded: 'good', installed: 'accent', absent: 'plain' } as const

function stateOf({ served, restartNeeded, loaded, installed }: DshProfile): keyof typeof tones {
  if (!served) return 'optedOut'
  if (restartNeeded) return 'restart'
  if (loaded) return 'loaded'
  return installed ? 'installed' : 'absent'
}

export function ProfileRow({ profile }: { profile: DshProfile }): ReactNode {
  const { t } = useTranslation()
  const { name, path, served, dshVersion, features } = profile
  const { dsh } = useSettings()
  const state = stateOf(profile)
  const active = features.map((feature) => t(`dsh.feature.${feature as PluginFeature}`))
  const facts = [
    dshVersion && `dsh ${dshVersion}`,
    state === 'loaded' ? formatList(active) : t(`dsh.stateHint.${state}`),
  ]
  return (
    <Row
      title={
        <>
          {name}
          <Badge tone={tones[state]}>{t(`dsh.state.${state}`)}</Badge>
        </>
      }
      hint={facts.filter(Boolean).join(' · ')}
    >
      {served && (
        <Select
          label={t('dsh.modeOf', { name })}
          value={dsh.profiles[path]?.mode ?? 'default'}
          options={[
            { value: 'default', label: t('dsh.defaultMode', { mode: t(`dsh.mode.${dsh.mode}`) }) },
            ...modes.map((value) => ({ value, label: t(`dsh.mode.${value}`) })),
          ]}
          onChange={(mode) => changeSetting(['dsh', 'profiles', path, 'mode'], mode === 'default' ? undefined : mode)}
        />
      )}
      <Switch
        label={t('dsh.serve', { name })}
        value={served}
        onChange={(value) => changeSetting(['dsh', 'profiles', path, 'served'], value)}
      />
    </Row>
  )
}
