import { FolderMinus, FolderPlus, Plug, Unplug } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { DshHome } from '../../shared/api/dsh.ts'
import { hrefOf } from '../app/route.ts'
import { refresh, useAction, useApi } from '../data/queries.ts'
import { call } from '../host/index.ts'
import { Button } from '../ui/button.tsx'
import { Field } from '../ui/controls.tsx'
import { Confirm } from '../ui/dialog.tsx'
import { shortPath } from '../ui/format.ts'
import { Row, Section } from '../ui/layout.tsx'
import { Menu } from '../ui/menu.tsx'
import { Callout, Loaded, Tile } from '../ui/states.tsx'
import { Changes } from './changes.tsx'
import { Hyper } from './hyper.tsx'
import { OtherPlugins } from './other-plugins.tsx'
import { ProfileRow } from './profile-row.tsx'
import { WslHelp } from './wsl-help.tsx'

export function Overview({ home, onAdded }: { home: DshHome; onAdded: (path: string) => void }): ReactNode {
  const { t } = useTranslation()
  const { path, source, exists, connection, dshVersion, problem, profiles } = home
  const [dialog, setDialog] = useState<'connect' | 'disconnect' | 'add'>()
  const close = (): void => setDialog(undefined)
  const forget = useAction(() => call('dsh.forgetHome', { home: path }))
  const connected = connection === 'connected'
  const facts = [shortPath(path), dshVersion && `dsh ${dshVersion}`, !exists && t('dsh.notThere')]
  return (
    <>
      <div className="stack">
        <div className="card">
          <Row
            lead={<Tile icon={connected ? Plug : Unplug} tone={connected ? 'good' : 'plain'} />}
            title={t(`dsh.connection.${connection}`)}
            hint={facts.filter(Boolean).join(' · ')}
          >
            {connected ? (
              <Button onClick={() => setDialog('disconnect')}>{t('dsh.disconnect')}</Button>
            ) : (
              <Button look="primary" onClick={() => setDialog('connect')}>
                {t('dsh.connect')}
              </Button>
            )}
            <Menu
              label={t('moreFor', { name: t('dsh.home') })}
              items={[
                { icon: FolderPlus, label: t('dsh.addHome'), onSelect: () => setDialog('add') },
                source === 'added' &&
                  !connected && { icon: FolderMinus, label: t('dsh.forgetHome'), onSelect: forget.mutate },
              ]}
            />
          </Row>
        </div>
        {problem && (
          <Callout tone="bad" title={t('error.config_unparsable')} detail={problem}>
            <a className="link" href={hrefOf('dsh', 'health')}>
              {t('shell.look')}
            </a>
          </Callout>
        )}
        <WslHelp open={!exists} />
      </div>
      <Section title={t('dsh.tab.profiles')}>
        <div className="card">
          {profiles.map((profile) => (
            <ProfileRow key={profile.path} profile={profile} />
          ))}
          {profiles.length === 0 && <Row title={t('dsh.noProfiles')} hint={t('dsh.noProfilesHint')} />}
        </div>
      </Section>
      <OtherPlugins home={home} />
      <Hyper home={path} />
      {dialog === 'connect' && <ConnectDialog home={path} onClose={close} />}
      {dialog === 'add' && <AddHomeDialog onAdded={onAdded} onClose={close} />}
      {dialog === 'disconnect' && (
        <Confirm
          title={t('dsh.disconnectTitle')}
          action={t('dsh.disconnect')}
          onConfirm={() => call('dsh.disconnect', { home: path })}
          onClose={close}
        >
          <p className="muted">{t('dsh.disconnectText')}</p>
        </Confirm>
      )}
    </>
  )
}

function ConnectDialog({ home, onClose }: { home: string; onClose: () => void }): ReactNode {
  const { t } = useTranslation()
  const preview = useApi('dsh.previewConnect', { home }, { gcTime: 0 })
  return (
    <Confirm
      wide
      title={t('dsh.connectTitle')}
      action={t('dsh.connect')}
      disabled={!preview.data}
      onConfirm={() => call('dsh.connect', { home })}
      onClose={onClose}
    >
      <p className="muted">{t('dsh.connectText')}</p>
      <Loaded query={preview}>{(changes) => <Changes open home={home} changes={changes} />}</Loaded>
    </Confirm>
  )
}

function AddHomeDialog({ onAdded, onClose }: { onAdded: (path: string) => void; onClose: () => void }): ReactNode {
  const { t } = useTranslation()
  const [folder, setFolder] = useState('')
  const add = async (): Promise<void> => {
    const { path } = await call('dsh.addHome', { home: folder.trim() })
    await refresh('dsh.homes')
    onAdded(path)
  }
  return (
    <Confirm
      title={t('dsh.addHomeTitle')}
      action={t('add')}
      disabled={!folder.trim()}
      onConfirm={add}
      onClose={onClose}
    >
      <Field label={t('dsh.folder')} hint={t('dsh.folderHint')} value={folder} onChange={setFolder} />
    </Confirm>
  )
}
