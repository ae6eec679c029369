import './providers.css'
import { Plus, ScanText } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { ProviderInfo } from '../../shared/api/providers.ts'
import { nameOf } from '../data/providers.ts'
import { useAction, useApi } from '../data/queries.ts'
import { changeSetting, useSettings } from '../data/settings.ts'
import { call } from '../host/index.ts'
import { Button } from '../ui/button.tsx'
import { Select } from '../ui/controls.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { PageHeader, Row, Section } from '../ui/layout.tsx'
import { Badge, Callout, Loaded, Tile } from '../ui/states.tsx'
import { toast } from '../ui/toast.tsx'
import { choicesOf } from './choices.ts'
import { ImportRow } from './import-row.tsx'
import { ProviderCard } from './provider-card.tsx'
import { ProviderForm } from './provider-form.tsx'
import { USAGE_DAYS } from './usage.tsx'

export default function ProvidersPage(): ReactNode {
  const { t } = useTranslation()
  const { localOnly } = useSettings()
  const providers = useApi('providers.list', {})
  const imports = useApi('setup.findImports', {}).data?.candidates ?? []
  const [adding, setAdding] = useState(false)
  return (
    <>
      <PageHeader title={t('page.providers')}>
        <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
          {t('providers.add')}
        </Button>
      </PageHeader>
      <div className="page-body">
        {localOnly && (
          <Callout tone="plain" title={t('providers.localOnly')}>
            <Button onClick={() => changeSetting('localOnly', false)}>{t('providers.allowRemote')}</Button>
          </Callout>
        )}
        <Loaded query={providers}>{(list) => <Chain providers={list} />}</Loaded>
        {imports.length > 0 && (
          <Section title={t('providers.import.title')}>
            <div className="card">
              {imports.map((candidate) => (
                <ImportRow key={candidate.id} candidate={candidate} />
              ))}
            </div>
          </Section>
        )}
      </div>
      {adding && <AddDialog onClose={() => setAdding(false)} />}
    </>
  )
}

function Chain({ providers }: { providers: ProviderInfo[] }): ReactNode {
  const { t } = useTranslation()
  const usage = useApi('history.usage', { days: USAGE_DAYS }).data ?? []
  const order = useAction((ids: string[]) => call('providers.order', { ids }))
  const ids = providers.map(({ id }) => id)
  const mover = (from: number, to: number): (() => void) | undefined =>
    ids[to] === undefined ? undefined : () => order.mutate(ids.with(from, ids[to]!).with(to, ids[from]!))
  return (
    <div className="stack">
      <p className="muted">{t(providers.length > 0 ? 'providers.intro' : 'providers.none')}</p>
      <ol className="stack">
        {providers.map((provider, index) => (
          <ProviderCard
            key={provider.id}
            provider={provider}
            position={index + 1}
            usage={usage.filter((day) => day.provider === provider.id)}
            onUp={mover(index, index - 1)}
            onDown={mover(index, index + 1)}
          />
        ))}
        <li className="card">
          <Row
            lead={<Tile icon={ScanText} />}
            title={
              <>
                {t('onDevice')}
                <Badge>{t('providers.builtIn')}</Badge>
              </>
            }
            hint={t(providers.length > 0 ? 'providers.ocrLast' : 'providers.ocrOnly')}
          />
        </li>
      </ol>
    </div>
  )
}

function AddDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { t } = useTranslation()
  const presets = useApi('providers.presets', {})
  const [chosen, setChosen] = useState('minimax')
  const isLocal = presets.data?.some(({ kind, local }) => kind === chosen && local) ?? false
  const servers = useApi('providers.findLocal', {}, { enabled: isLocal }).data
  return (
    <Dialog title={t('providers.add')} onClose={onClose}>
      <Loaded query={presets}>
        {(list) => {
          const choices = choicesOf(list, servers)
          const choice = choices.find(({ id }) => id === chosen)!
          return (
            <>
              <div className="row">
                <span className="grow label">{t('providers.form.provider')}</span>
                <Select
                  label={t('providers.form.provider')}
                  value={chosen}
                  options={choices.map(({ id, label }) => ({ value: id, label }))}
                  onChange={setChosen}
                />
              </div>
              <ProviderForm
                key={`${chosen}/${choice.found?.baseUrl}`}
                choice={choice}
                onSaved={({ provider }) => {
                  toast(t('providers.added', { name: nameOf(provider!) }))
                  onClose()
                }}
              />
            </>
          )
        }}
      </Loaded>
    </Dialog>
  )
}
