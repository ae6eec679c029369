import { useQuery } from '@tanstack/react-query'
import { Plus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { HyperProfile } from '../../shared/api/hyper.ts'
import { apiQuery, useApi } from '../data/queries.ts'
import { changeSetting, useSettings } from '../data/settings.ts'
import { call } from '../host/index.ts'
import { Button } from '../ui/button.tsx'
import { Field, SavedInput, SwitchRow } from '../ui/controls.tsx'
import { Confirm } from '../ui/dialog.tsx'
import { Command, Row, Section } from '../ui/layout.tsx'
import { Callout } from '../ui/states.tsx'

/** One button, until a hyper profile is installed. */
export function Hyper({ home }: { home: string }): ReactNode {
  const { t } = useTranslation()
  const status = useApi('hyper.status', {}).data
  const [installing, setInstalling] = useState(false)
  const profiles = status?.profiles.filter(({ dshHome }) => dshHome === home)
  return (
    <>
      {profiles?.length === 0 && (
        <div>
          <Button look="quiet" icon={Plus} onClick={() => setInstalling(true)}>
            {t('hyper.add')}
          </Button>
        </div>
      )}
      {profiles?.length ? <Installed profiles={profiles} command={status!.command} /> : null}
      {installing && <InstallDialog home={home} onClose={() => setInstalling(false)} />}
    </>
  )
}

function InstallDialog({ home, onClose }: { home: string; onClose: () => void }): ReactNode {
  const { t } = useTranslation()
  const [profile, setProfile] = useState('hyper')
  const [command, setCommand] = useState('')
  const install = (): Promise<unknown> =>
    call('hyper.install', { dshHome: home, profile, command: command.trim() || undefined })
  return (
    <Confirm title={t('hyper.addTitle')} action={t('add')} disabled={!profile} onConfirm={install} onClose={onClose}>
      <p className="muted">{t('hyper.about')}</p>
      <Callout tone="warn" title={t('hyper.warning')} />
      <Field label={t('hyper.profile')} value={profile} onChange={setProfile} />
      <Field label={t('hyper.command')} placeholder="hyper" value={command} onChange={setCommand} />
    </Confirm>
  )
}

function Installed({ profiles, command }: { profiles: HyperProfile[]; command: string }): ReactNode {
  const { t } = useTranslation()
  const settings = useSettings().hyper
  const [removing, setRemoving] = useState<HyperProfile>()
  const program = useQuery({ ...apiQuery('hyper.check', {}), queryKey: ['hyper.check', command] }).data
  return (
    <Section title="hyper">
      {program && program.state !== 'ok' && (
        <Callout tone="warn" title={t(`hyper.program.${program.state}`, { command })} tooltip={program.message} />
      )}
      <div className="card">
        {profiles.map((profile) => (
          <div key={profile.name} className="card-row">
            <div className="grow">
              <Command text={`dsh --profile ${profile.name}`} />
            </div>
            <Button onClick={() => setRemoving(profile)}>{t('remove')}</Button>
          </div>
        ))}
        <Row title={t('hyper.command')} hint={t('hyper.warning')}>
          <SavedInput
            label={t('hyper.command')}
            placeholder={command}
            value={settings.command}
            onChange={(value) => changeSetting('hyper.command', value.trim())}
          />
        </Row>
        <SwitchRow
          label={t('hyper.textOnly')}
          hint={t('hyper.textOnlyHint')}
          value={settings.textOnly}
          onChange={(value) => changeSetting('hyper.textOnly', value)}
        />
      </div>
      {removing && (
        <Confirm
          danger
          title={t('hyper.removeTitle', { name: removing.name })}
          action={t('remove')}
          onConfirm={() => call('hyper.uninstall', { profile: removing.name, dshHome: removing.dshHome })}
          onClose={() => setRemoving(undefined)}
        >
          <p className="muted">{t('hyper.removeText')}</p>
        </Confirm>
      )}
    </Section>
  )
}
