import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { DshHome } from '../../shared/api/dsh.ts'
import { useAction, useApi } from '../data/queries.ts'
import { changeSetting, useSettings } from '../data/settings.ts'
import { Changes } from '../dsh/changes.tsx'
import { OtherPlugins } from '../dsh/other-plugins.tsx'
import { WslHelp } from '../dsh/wsl-help.tsx'
import { call } from '../host/index.ts'
import { AutostartRow } from '../settings/system-rows.tsx'
import { Button } from '../ui/button.tsx'
import { Select, SwitchRow } from '../ui/controls.tsx'
import { shortPath } from '../ui/format.ts'
import { Section } from '../ui/layout.tsx'
import { Callout, ErrorNote, Loaded } from '../ui/states.tsx'
import { Step, type StepProps } from './step.tsx'

export function ConnectStep({ onBack, onNext }: StepProps): ReactNode {
  const { t } = useTranslation()
  const { webSearch, readOnPaste } = useSettings().dsh
  const homes = useApi('dsh.homes', {})
  const canSearch = useApi('providers.list', {}).data?.some(({ abilities }) => abilities.includes('search'))
  const [chosen, setChosen] = useState<string>()
  const home = homes.data?.find(({ path, exists }) => (chosen ? path === chosen : exists)) ?? homes.data?.[0]
  const connected = home?.connection === 'connected'
  const connect = useAction(() => call('dsh.connect', { home: home?.path }).then(onNext), { showsOwnError: true })
  return (
    <Step
      title={t('dsh.connectTitle')}
      text={t('dsh.connectText')}
      onBack={onBack}
      actions={
        <>
          {!connected && (
            <Button large onClick={onNext}>
              {t('wizard.connect.later')}
            </Button>
          )}
          <Button
            large
            look="primary"
            disabled={!home}
            busy={connect.isPending}
            onClick={connected ? onNext : () => connect.mutate()}
          >
            {t(connected ? 'wizard.connect.try' : 'wizard.connect.action')}
          </Button>
        </>
      }
    >
      <ErrorNote error={connect.error} />
      <Loaded query={homes}>
        {(list) => (
          <>
            <Section
              title={t('wizard.connect.changes', { folder: shortPath(home!.path) })}
              action={
                list.length > 1 && (
                  <Select
                    label={t('dsh.home')}
                    value={home!.path}
                    options={list.map(({ path }) => ({ value: path, label: shortPath(path) }))}
                    onChange={setChosen}
                  />
                )
              }
            >
              {connected ? <Callout tone="good" title={t('dsh.connection.connected')} /> : <Preview home={home!} />}
              <WslHelp open={!home!.exists} />
            </Section>
            <OtherPlugins home={home!} />
          </>
        )}
      </Loaded>
      <div className="card">
        <AutostartRow />
        <SwitchRow
          label={t('dsh.search.title')}
          hint={t(canSearch ? 'dsh.search.hint.fallback' : 'wizard.connect.searchLater')}
          value={webSearch !== 'off'}
          onChange={(on) => changeSetting('dsh.webSearch', on ? 'fallback' : 'off')}
        />
        <SwitchRow
          label={t('dsh.readOnPaste')}
          hint={t('dsh.readOnPasteHint')}
          value={readOnPaste}
          onChange={(on) => changeSetting('dsh.readOnPaste', on)}
        />
      </div>
    </Step>
  )
}

function Preview({ home: { path, exists } }: { home: DshHome }): ReactNode {
  const { t } = useTranslation()
  const preview = useApi('dsh.previewConnect', { home: path })
  return (
    <>
      <Loaded query={preview}>{(changes) => <Changes open home={path} changes={changes} />}</Loaded>
      {!exists && <p className="hint">{t('wizard.connect.noDsh')}</p>}
    </>
  )
}
