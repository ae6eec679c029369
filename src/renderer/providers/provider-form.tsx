import { useId, useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { ProviderDraft, ProviderInfo, SaveResult } from '../../shared/api/providers.ts'
import { refresh, useAction, useApi } from '../data/queries.ts'
import { saveSetting } from '../data/settings.ts'
import { call } from '../host/index.ts'
import { Button, OutsideLink } from '../ui/button.tsx'
import { Field, Segmented } from '../ui/controls.tsx'
import { Disclosure } from '../ui/layout.tsx'
import { ErrorNote } from '../ui/states.tsx'
import { freeId, regionName, type Choice } from './choices.ts'
import { KeyField, keyInputOf, noKey } from './key-field.tsx'
import { VerdictNote } from './verdict.tsx'

/** Verdicts that say nothing against the key, so the user may keep the provider all the same. */
const passing = ['no_network', 'proxy_fault', 'timeout', 'rate_limited', 'no_quota', 'provider_error', 'local_only']

interface ProviderFormProps {
  choice: Choice
  /** The provider to change, in place of adding one. */
  existing?: ProviderInfo
  /** Only where the address is beyond doubt, since a paste then sends the key. */
  checkOnPaste?: boolean
  onSaved: (result: SaveResult) => void
}

export function ProviderForm({ choice, existing, checkOnPaste, onSaved }: ProviderFormProps): ReactNode {
  const { t, i18n } = useTranslation()
  const { preset, ownAddress, found } = choice
  const taken = useApi('providers.list', {}).data?.map(({ id }) => id)
  const modelList = useId()
  const [key, setKey] = useState(noKey)
  const [fields, setFields] = useState({
    name: '',
    region: existing?.region ?? 'auto',
    baseUrl: existing?.options.baseUrl ?? found?.baseUrl ?? '',
    models: existing?.options.models?.join(', ') ?? found?.models[0] ?? '',
    proxy: existing?.options.proxy ?? '',
  })
  const bind = (name: keyof typeof fields): { value: string; onChange: (value: string) => void } => ({
    value: fields[name],
    onChange: (value) => setFields({ ...fields, [name]: value }),
  })

  const draft = (): ProviderDraft => {
    const models = fields.models.split(/[,，\s]+/).filter(Boolean)
    const options = {
      baseUrl: fields.baseUrl.trim() || undefined,
      models: models.length > 0 ? models : undefined,
      proxy: fields.proxy.trim() || undefined,
    }
    return {
      ...options,
      id: existing?.id ?? (fields.name.trim() || freeId(choice.id, taken ?? [])),
      kind: preset.kind,
      region: fields.region === 'auto' ? undefined : fields.region,
      reset: existing && (['baseUrl', 'models', 'proxy'] as const).filter((name) => !options[name]),
      key: keyInputOf(key),
    }
  }
  const save = useAction(
    async (change: Partial<ProviderDraft> & { check?: boolean }) => {
      const result = await call('providers.save', { ...draft(), ...change })
      if (result.provider) {
        await refresh('providers.list')
        onSaved(result)
      }
      return result.check
    },
    { showsOwnError: true },
  )
  const allowRemote = useAction(() => saveSetting('localOnly', false).then(() => save.mutate({})))
  const listModels = useAction(() => call('providers.models', draft()), { showsOwnError: true })

  const nearest = fields.region === 'auto' ? (i18n.language === 'zh-CN' ? 'cn' : 'global') : fields.region
  const region = preset.regions.find(({ id }) => id === nearest) ?? preset.regions[0]
  // With no address of its own, the kind "openai" would mean OpenAI itself.
  const lacksAddress = ownAddress && !region && !fields.baseUrl.trim()
  const verdict = save.data
  const addressAndModels = (
    <>
      {preset.kind !== 'mmx' && (
        <Field
          {...bind('baseUrl')}
          label={t('providers.form.address')}
          type="url"
          required={ownAddress && !region}
          placeholder={region?.baseUrl ?? 'https://api.example.com/v1'}
        />
      )}
      {preset.abilities.includes('models') && (
        <Field
          {...bind('models')}
          label={t('providers.form.models')}
          hint={
            listModels.data
              ? t('providers.form.modelsFound', { count: listModels.data.length })
              : t('providers.form.modelsHint')
          }
          list={modelList}
          required={preset.models.length === 0}
          placeholder={preset.models.join(', ')}
          aside={
            !lacksAddress && (
              <button type="button" className="link" onClick={() => listModels.mutate()}>
                {t('providers.form.listModels')}
              </button>
            )
          }
        />
      )}
      <datalist id={modelList}>
        {(listModels.data ?? found?.models)?.map((model) => (
          <option key={model}>{model}</option>
        ))}
      </datalist>
    </>
  )
  const keyField = preset.key !== 'none' && (
    <KeyField
      value={key}
      variable={preset.keyVariable}
      required={preset.key === 'required' && !existing && !fields.baseUrl}
      placeholder={existing?.keys.length ? t('providers.form.keepKey') : undefined}
      aside={region?.keyPage && <OutsideLink href={region.keyPage}>{t('providers.form.getKey')}</OutsideLink>}
      onChange={setKey}
      onPasteKey={checkOnPaste && !save.isPending ? (value) => save.mutate({ key: { value } }) : undefined}
    />
  )
  return (
    <form
      className="stack provider-form"
      onSubmit={(event) => {
        event.preventDefault()
        save.mutate({})
      }}
    >
      {preset.regions.length > 1 && (
        <div className="row">
          <span className="grow label">{t('providers.form.region')}</span>
          <Segmented
            {...bind('region')}
            label={t('providers.form.region')}
            options={[
              ...(existing ? [] : [{ value: 'auto', label: t('providers.region.auto') }]),
              ...preset.regions.map(({ id }) => ({ value: id, label: regionName(id) })),
            ]}
          />
        </div>
      )}
      {ownAddress && addressAndModels}
      {!preset.local && keyField}
      <Disclosure title={t('providers.form.more')}>
        {!ownAddress && addressAndModels}
        {preset.local && keyField}
        {!existing && (
          <Field {...bind('name')} label={t('providers.form.name')} placeholder={freeId(choice.id, taken ?? [])} />
        )}
        <Field
          {...bind('proxy')}
          label={t('providers.form.proxy')}
          hint={t('providers.form.proxyHint')}
          placeholder="http://127.0.0.1:7890"
        />
      </Disclosure>
      <ErrorNote error={save.error ?? listModels.error} />
      {verdict && (
        <VerdictNote verdict={verdict}>
          {verdict.code === 'wrong_region' && verdict.region && (
            <Button
              onClick={() => {
                bind('region').onChange(verdict.region!)
                save.mutate({ region: verdict.region })
              }}
            >
              {t('providers.form.useRegion', { region: regionName(verdict.region) })}
            </Button>
          )}
          {verdict.code === 'local_only' && (
            <Button onClick={() => allowRemote.mutate()}>{t('providers.allowRemote')}</Button>
          )}
        </VerdictNote>
      )}
      <div className="row submit">
        {verdict && passing.includes(verdict.code) && (
          <Button look="quiet" onClick={() => save.mutate({ check: false })}>
            {t('providers.form.saveAnyway')}
          </Button>
        )}
        <Button type="submit" look="primary" busy={save.isPending} disabled={!taken}>
          {t(save.isPending ? 'providers.form.checking' : 'providers.form.submit')}
        </Button>
      </div>
    </form>
  )
}
