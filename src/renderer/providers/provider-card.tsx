import { ArrowDown, ArrowUp, KeyRound, Pencil, Power, SquareTerminal, Trash2, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { UsageDay } from '../../shared/api/history.ts'
import type { ProviderInfo } from '../../shared/api/providers.ts'
import { nameOf } from '../data/providers.ts'
import { useAction, useApi } from '../data/queries.ts'
import { call } from '../host/index.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { Confirm, Dialog } from '../ui/dialog.tsx'
import { formatTime } from '../ui/format.ts'
import { Row } from '../ui/layout.tsx'
import { Menu } from '../ui/menu.tsx'
import { Badge, Loaded } from '../ui/states.tsx'
import { regionName } from './choices.ts'
import { KeysDialog } from './keys-dialog.tsx'
import { MmxSetup } from './mmx-setup.tsx'
import { ProviderForm } from './provider-form.tsx'
import { UsageChart, UsageStats } from './usage.tsx'
import { QuotaMeters, VerdictNote } from './verdict.tsx'

const QUOTA_FRESH_MS = 60_000
const healthTones = {
  ok: 'good',
  unknown: 'plain',
  cooling: 'warn',
  no_key: 'bad',
  blocked: 'plain',
  off: 'plain',
} as const

interface ProviderCardProps {
  provider: ProviderInfo
  position: number
  usage: UsageDay[]
  onUp?: () => void
  onDown?: () => void
}

export function ProviderCard({ provider, position, usage, onUp, onDown }: ProviderCardProps): ReactNode {
  const { t } = useTranslation()
  const { id, kind, region, models, baseUrl, abilities, health, options } = provider
  const name = nameOf(provider)
  const [dialog, setDialog] = useState<'edit' | 'keys' | 'mmx' | 'remove'>()
  const close = (): void => setDialog(undefined)
  const test = useAction(() => call('providers.test', { id }))
  const enable = useAction((enabled: boolean) => call('providers.save', { id, enabled, check: false }))
  const usable = ['ok', 'unknown', 'cooling'].includes(health.state)
  const polled = useApi(
    'providers.quota',
    { id },
    { enabled: usable && abilities.includes('quota'), staleTime: QUOTA_FRESH_MS },
  )
  const quota = test.data?.quota ?? polled.data
  const where =
    options.baseUrl || provider.local ? baseUrl.split('/')[2] : region && region !== 'default' && regionName(region)
  const facts = [
    where,
    models.join(', '),
    abilities.includes('search') &&
      t(abilities.includes('vision') ? 'providers.alsoSearches' : 'providers.onlySearches'),
  ]
  return (
    <li className="card provider" aria-label={name}>
      <Row
        lead={
          <span className="tile" data-tone={usable ? 'accent' : 'plain'}>
            {position}
          </span>
        }
        title={
          <>
            {name}
            <Badge tone={healthTones[health.state]}>{t(`providers.health.${health.state}`)}</Badge>
          </>
        }
        hint={facts.filter(Boolean).join(' · ')}
      >
        {health.state === 'no_key' ? (
          <Button onClick={() => setDialog('keys')}>{t('providers.key.set')}</Button>
        ) : (
          <Button busy={test.isPending} onClick={() => test.mutate()}>
            {t('providers.test')}
          </Button>
        )}
        <Menu
          label={t('moreFor', { name })}
          items={[
            onUp !== undefined && { icon: ArrowUp, label: t('providers.moveUp'), onSelect: onUp },
            onDown !== undefined && { icon: ArrowDown, label: t('providers.moveDown'), onSelect: onDown },
            { icon: Pencil, label: t('providers.edit'), onSelect: () => setDialog('edit') },
            kind !== 'mmx' && { icon: KeyRound, label: t('providers.key.manage'), onSelect: () => setDialog('keys') },
            (kind === 'minimax' || kind === 'mmx') && {
              icon: SquareTerminal,
              label: t('providers.mmx.menu'),
              onSelect: () => setDialog('mmx'),
            },
            {
              icon: Power,
              label: t(health.state === 'off' ? 'providers.turnOn' : 'providers.turnOff'),
              onSelect: () => enable.mutate(health.state === 'off'),
            },
            { icon: Trash2, label: t('remove'), danger: true, onSelect: () => setDialog('remove') },
          ]}
        />
      </Row>
      <div className="stack provider-details">
        <div className="row">
          <dl className="stats grow">
            <UsageStats usage={usage} latencyMs={health.latencyMs} />
            {quota && <QuotaMeters quota={quota} />}
          </dl>
          <UsageChart usage={usage} />
        </div>
        {test.data ? (
          <VerdictNote verdict={test.data}>
            <IconButton icon={X} label={t('dismiss')} onClick={test.reset} />
          </VerdictNote>
        ) : (
          health.lastFailure &&
          health.state !== 'ok' && (
            <p className="hint" title={health.lastFailure.message}>
              {t('providers.lastFailure', {
                when: formatTime(health.lastFailure.at),
                reason: t(`failure.${health.lastFailure.failure}`),
              })}
              {health.retryAt && ` ${t('providers.retryAt', { when: formatTime(health.retryAt) })}`}
            </p>
          )
        )}
        {dialog === 'edit' && <EditDialog provider={provider} onClose={close} />}
        {dialog === 'keys' && <KeysDialog provider={provider} onClose={close} />}
        {dialog === 'mmx' && (
          <Dialog title={t('providers.mmx.title')} onClose={close}>
            <MmxSetup provider={kind === 'minimax' ? id : undefined} />
          </Dialog>
        )}
        {dialog === 'remove' && (
          <Confirm
            danger
            title={t('providers.removeTitle', { name })}
            action={t('remove')}
            onConfirm={() => call('providers.remove', { id })}
            onClose={close}
          >
            <p className="muted">{t('providers.removeText')}</p>
          </Confirm>
        )}
      </div>
    </li>
  )
}

function EditDialog({ provider, onClose }: { provider: ProviderInfo; onClose: () => void }): ReactNode {
  const presets = useApi('providers.presets', {})
  const { id, kind, label, options } = provider
  return (
    <Dialog title={nameOf(provider)} onClose={onClose}>
      <Loaded query={presets}>
        {(list) => {
          const preset = list.find((known) => known.kind === kind)!
          const ownAddress = preset.local || options.baseUrl !== undefined
          // Emptying the address must not quietly point the provider at the vendor's.
          const choice = { id, label, ownAddress, preset: options.baseUrl ? { ...preset, regions: [] } : preset }
          return <ProviderForm choice={choice} existing={provider} onSaved={onClose} />
        }}
      </Loaded>
    </Dialog>
  )
}
