import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { useApi } from '../data/queries.ts'
import { Command, Disclosure } from '../ui/layout.tsx'

/** Shown on Windows alone. */
export function WslHelp({ open }: { open: boolean }): ReactNode {
  const { t } = useTranslation()
  return (
    useApi('service.status', {}).data?.platform === 'win32' && (
      <Disclosure title={t('dsh.wsl.title')} open={open}>
        <p className="muted">{t('dsh.wsl.text')}</p>
        <Command text="dsh-companion ui" />
      </Disclosure>
    )
  )
}
