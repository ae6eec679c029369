import { KeyRound, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { ProviderInfo } from '../../shared/api/providers.ts'
import { nameOf } from '../data/providers.ts'
import { useAction } from '../data/queries.ts'
import { call } from '../host/index.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Confirm, Dialog } from '../ui/dialog.tsx'
import { Row } from '../ui/layout.tsx'
import { Badge, ErrorNote, Tile } from '../ui/states.tsx'
import { KeyField, keyInputOf, noKey } from './key-field.tsx'
import { VerdictNote } from './verdict.tsx'

export function KeysDialog({ provider, onClose }: { provider: ProviderInfo; onClose: () => void }): ReactNode {
  const { t } = useTranslation()
  const { id, keys } = provider
  const [typed, setTyped] = useState(noKey)
  const key = keyInputOf(typed)
  const save = useAction(
    async (replace: string | undefined) => {
      const result = await call('providers.setKey', { id, key: key!, replace })
      if (result.provider) setTyped(noKey)
      return result.check
    },
    { showsOwnError: true },
  )
  const [removing, setRemoving] = useState<{ key: string; name: string }>()
  if (removing) {
    return (
      <Confirm
        danger
        title={t('providers.key.remove', { name: removing.name })}
        action={t('remove')}
        onConfirm={() => call('providers.removeKey', { id, key: removing.key })}
        onClose={() => setRemoving(undefined)}
      >
        <p className="muted">{t('providers.key.removeText')}</p>
      </Confirm>
    )
  }
  return (
    <Dialog title={t('providers.key.title', { name: nameOf(provider) })} onClose={onClose}>
      {keys.length > 0 && (
        <div className="card">
          {keys.map(({ id: keyId, source, variable, state }, index) => {
            const name = index === 0 ? t('providers.key.main') : t('providers.key.spare', { number: index })
            return (
              <Row
                key={keyId}
                lead={<Tile icon={KeyRound} />}
                title={name}
                hint={t(`providers.key.source.${source}`, { variable })}
              >
                <Badge tone={state === 'ready' ? 'good' : 'warn'}>{t(`providers.key.state.${state}`)}</Badge>
                <IconButton
                  icon={Trash2}
                  label={t('providers.key.remove', { name })}
                  onClick={() => setRemoving({ key: keyId, name })}
                />
              </Row>
            )
          })}
        </div>
      )}
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          save.mutate(keys[0]?.id)
        }}
      >
        <KeyField value={typed} onChange={setTyped} />
        <ErrorNote error={save.error} />
        {save.data && <VerdictNote verdict={save.data} />}
        <div className="row submit">
          {keys.length > 0 && (
            <Button disabled={!key || save.isPending} onClick={() => save.mutate(undefined)}>
              {t('providers.key.addSpare')}
            </Button>
          )}
          <Button type="submit" look="primary" disabled={!key} busy={save.isPending}>
            {t(keys.length > 0 ? 'providers.key.replace' : 'providers.form.submit')}
          </Button>
        </div>
      </form>
    </Dialog>
  )
}
