import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { refresh, useAction, useApi } from '../data/queries.ts'
import { call } from '../host/index.ts'
import { SwitchRow } from '../ui/controls.tsx'
import { shortPath } from '../ui/format.ts'
import { Row } from '../ui/layout.tsx'

export function AutostartRow(): ReactNode {
  const { t } = useTranslation()
  const autostart = useApi('system.autostart', {}).data
  const set = useAction((enabled: boolean) => call('system.setAutostart', { enabled }).then(() => refresh('system.')))
  const label = t('settings.autostart')
  if (autostart?.supported === false) return <Row title={label} hint={t('settings.autostartUnsupported')} />
  return (
    <SwitchRow
      label={label}
      hint={t('settings.autostartHint')}
      value={autostart?.enabled ?? false}
      onChange={set.mutate}
    />
  )
}

export function CommandRow(): ReactNode {
  const { t } = useTranslation()
  const command = useApi('system.command', {}).data
  const set = useAction((installed: boolean) => call('system.setCommand', { installed }).then(() => refresh('system.')))
  return (
    command?.offered && (
      <SwitchRow
        label={t('settings.command')}
        hint={t('settings.commandHint', { file: shortPath(command.file) })}
        value={command.installed}
        onChange={set.mutate}
      />
    )
  )
}
