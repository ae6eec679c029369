import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { APP_VERSION } from '../../shared/protocol.ts'
import { navigate } from '../app/route.ts'
import { useAction, useApi } from '../data/queries.ts'
import { changeSetting, saveSetting, useSettings } from '../data/settings.ts'
import { desktop } from '../host/index.ts'
import { Button } from '../ui/button.tsx'
import { SavedInput, Segmented, SwitchRow } from '../ui/controls.tsx'
import { shortPath } from '../ui/format.ts'
import { PageHeader, Row, Section } from '../ui/layout.tsx'
import { DesktopRows } from './desktop-rows.tsx'
import { AutostartRow, CommandRow } from './system-rows.tsx'
import { UninstallDialog } from './uninstall-dialog.tsx'

export default function SettingsPage(): ReactNode {
  const { t } = useTranslation()
  const { language, window, localOnly, history, vision } = useSettings()
  const status = useApi('service.status', {}).data
  const [uninstalling, setUninstalling] = useState(false)
  const restartWizard = useAction(() => saveSetting('window.wizardStep', 'welcome').then(() => navigate('setup')))
  const to = (key: string) => (value: unknown) => changeSetting(key, value)
  return (
    <>
      <PageHeader title={t('page.settings')} />
      <div className="page-body">
        <Section title={t('settings.general')}>
          <div className="card">
            <Row title={t('settings.language')}>
              <Segmented
                label={t('settings.language')}
                value={language}
                options={[
                  { value: 'auto', label: t('settings.system') },
                  { value: 'en', label: 'English' },
                  { value: 'zh-CN', label: '简体中文' },
                ]}
                onChange={to('language')}
              />
            </Row>
            <Row title={t('settings.theme')}>
              <Segmented
                label={t('settings.theme')}
                value={window.theme}
                options={(['system', 'light', 'dark'] as const).map((value) => ({
                  value,
                  label: t(`settings.${value}`),
                }))}
                onChange={to('window.theme')}
              />
            </Row>
            <AutostartRow />
            {desktop && <DesktopRows bridge={desktop} />}
            <CommandRow />
          </div>
        </Section>
        <Section title={t('settings.privacy')}>
          <div className="card">
            <SwitchRow
              label={t('settings.localOnly')}
              hint={t('settings.localOnlyHint')}
              value={localOnly}
              onChange={to('localOnly')}
            />
            <SwitchRow
              label={t('read.review.title')}
              hint={t('settings.reviewHint')}
              value={window.reviewBeforeSending}
              onChange={to('window.reviewBeforeSending')}
            />
            <SwitchRow
              label={t('settings.history')}
              hint={t('settings.historyHint')}
              value={history.enabled}
              onChange={to('history.enabled')}
            />
            <SwitchRow
              label={t('settings.privateUrls')}
              hint={t('settings.privateUrlsHint')}
              value={vision.allowPrivateUrls}
              onChange={to('vision.allowPrivateUrls')}
            />
          </div>
        </Section>
        <Section title={t('settings.reading')}>
          <div className="card">
            <Row below title={t('settings.prompt')} hint={t('settings.promptHint')}>
              <textarea
                key={vision.prompt}
                className="input"
                maxLength={10_000}
                aria-label={t('settings.prompt')}
                placeholder={t('settings.promptDefault')}
                defaultValue={vision.prompt}
                onBlur={({ target: { value } }) =>
                  value !== vision.prompt && changeSetting('vision.prompt', value.trim())
                }
              />
            </Row>
            <NumberRow name="deadline" setting="vision.deadlineSeconds" value={vision.deadlineSeconds} max={3600} />
            <NumberRow name="tiles" setting="vision.maxTiles" value={vision.maxTiles} max={40} />
            <NumberRow name="storage" setting="history.maxImageMegabytes" value={history.maxImageMegabytes} />
          </div>
        </Section>
        <Section title={t('settings.about')}>
          <div className="card">
            <Row
              title={`dsh-companion ${APP_VERSION}`}
              hint={status && t('settings.dataIn', { folder: shortPath(status.home) })}
            >
              <Button onClick={() => restartWizard.mutate()}>{t('settings.setupAgain')}</Button>
            </Row>
            <Row title={t('settings.uninstall.title')} hint={t('settings.uninstall.hint')}>
              <Button onClick={() => setUninstalling(true)}>{t('settings.uninstall.open')}</Button>
            </Row>
          </div>
        </Section>
      </div>
      {uninstalling && <UninstallDialog onClose={() => setUninstalling(false)} />}
    </>
  )
}

interface NumberRowProps {
  name: 'deadline' | 'tiles' | 'storage'
  setting: string
  value: number
  max?: number
}

function NumberRow({ name, setting, value, max }: NumberRowProps): ReactNode {
  const { t } = useTranslation()
  return (
    <Row title={t(`settings.${name}`)} hint={t(`settings.${name}Hint`)}>
      <SavedInput
        type="number"
        min={1}
        max={max}
        label={t(`settings.${name}`)}
        value={String(value)}
        onChange={(typed) => changeSetting(setting, typed === '' ? undefined : Number(typed))}
      />
    </Row>
  )
}
