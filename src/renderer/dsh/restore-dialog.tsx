import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Restored } from '../../shared/api/backups.ts'
import { useAction, useApi } from '../data/queries.ts'
import { call } from '../host/index.ts'
import { Button } from '../ui/button.tsx'
import { Segmented } from '../ui/controls.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Command } from '../ui/layout.tsx'
import { Callout, ErrorNote, Loaded } from '../ui/states.tsx'
import { toast } from '../ui/toast.tsx'
import { Changes } from './changes.tsx'

interface RestoreDialogProps {
  id: string
  title: string
  home: string
  profile?: string
  onClose: () => void
}

/** One snapshot: its differences, the restore, and the undoing of that restore. */
export function RestoreDialog({ id, title, home, profile, onClose }: RestoreDialogProps): ReactNode {
  const { t } = useTranslation()
  const [against, setAgainst] = useState<'now' | 'previous'>('now')
  const diff = useApi('backup.diff', { id, home, profile, against }, { gcTime: 0 })
  const restore = useAction(() => call('backup.restore', { id, home, profile }), { showsOwnError: true })
  const undo = useAction(
    async (undoId: string) => {
      await call('backup.restore', { id: undoId, home, profile })
      toast(t('backups.undone'))
      onClose()
    },
    { showsOwnError: true },
  )
  const restored = restore.data
  const footer = restored ? (
    <>
      <Button busy={undo.isPending} onClick={() => undo.mutate(restored.undo)}>
        {t('undo')}
      </Button>
      <Button key="done" look="primary" onClick={onClose}>
        {t('done')}
      </Button>
    </>
  ) : (
    <>
      <span className="grow hint">{t('backups.canUndo')}</span>
      <Button onClick={onClose}>{t('cancel')}</Button>
      <Button
        key="done"
        look="primary"
        disabled={!diff.data || (against === 'now' && diff.data.length === 0)}
        busy={restore.isPending}
        onClick={() => restore.mutate()}
      >
        {profile ? t('backups.restoreProfile', { profile }) : t('backups.restore')}
      </Button>
    </>
  )
  return (
    <Dialog wide title={title} footer={footer} onClose={onClose}>
      {restored ? (
        <Outcome restored={restored} />
      ) : (
        <>
          <div className="row">
            <Segmented
              label={t('backups.compare')}
              value={against}
              options={(['now', 'previous'] as const).map((value) => ({ value, label: t(`backups.against.${value}`) }))}
              onChange={setAgainst}
            />
          </div>
          <Loaded query={diff}>
            {(changes) => <Changes open={changes.length < 4} home={home} changes={changes} />}
          </Loaded>
        </>
      )}
      <ErrorNote error={restore.error ?? undo.error} />
    </Dialog>
  )
}

function Outcome({ restored: { changes, reinstall, missingKeys, unsavedKeys } }: { restored: Restored }): ReactNode {
  const { t } = useTranslation()
  return (
    <>
      <Callout tone="good" title={t('backups.restored', { count: changes.length })} />
      {missingKeys.map(({ file, name }) => (
        <Callout key={`${file}/${name}`} tone="warn" title={t('backups.missingKey', { name, file })} />
      ))}
      {unsavedKeys.map(({ file, name }) => (
        <Callout key={`${file}/${name}`} tone="warn" title={t('backups.unsavedKey', { name, file })} />
      ))}
      {reinstall.length > 0 && <p>{t('backups.reinstall')}</p>}
      {reinstall.map((name) => (
        <Command key={name} text={`dsh plugin --profile ${name} install`} />
      ))}
    </>
  )
}
