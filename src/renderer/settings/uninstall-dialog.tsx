import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { refresh } from '../data/queries.ts'
import { call } from '../host/index.ts'
import { SwitchRow } from '../ui/controls.tsx'
import { Confirm } from '../ui/dialog.tsx'
import { toast } from '../ui/toast.tsx'

export function UninstallDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { t } = useTranslation()
  const [purge, setPurge] = useState(false)
  const uninstall = async (): Promise<void> => {
    await call('dsh.uninstall', { purge })
    toast(t('settings.uninstall.done'), t('settings.uninstall.doneHint'))
    void refresh('system.')
  }
  return (
    <Confirm
      danger
      title={t('settings.uninstall.question')}
      action={t('settings.uninstall.action')}
      onConfirm={uninstall}
      onClose={onClose}
    >
      <p className="muted">{t('settings.uninstall.text')}</p>
      <div className="card">
        <SwitchRow
          label={t('settings.uninstall.purge')}
          hint={t('settings.uninstall.purgeHint')}
          value={purge}
          onChange={setPurge}
        />
      </div>
    </Confirm>
  )
}
