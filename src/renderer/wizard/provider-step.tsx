import { Check, ChevronRight, Cloud, Cpu, Eye, ScanText, Sparkles, type LucideIcon } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { SaveResult } from '../../shared/api/providers.ts'
import { nameOf, useReaders } from '../data/providers.ts'
import { useAction, useApi } from '../data/queries.ts'
import { saveSetting } from '../data/settings.ts'
import { choicesOf, type Choice } from '../providers/choices.ts'
import { MmxSetup } from '../providers/mmx-setup.tsx'
import { ProviderForm } from '../providers/provider-form.tsx'
import { QuotaMeters, VerdictNote } from '../providers/verdict.tsx'
import { Button } from '../ui/button.tsx'
import { Select } from '../ui/controls.tsx'
import { formatList } from '../ui/format.ts'
import { Callout, Loaded, Tile } from '../ui/states.tsx'
import { Step, type StepProps } from './step.tsx'

const groups = { minimax: Sparkles, sensenova: Eye, other: Cloud, local: Cpu }
type Group = keyof typeof groups

function groupOf({ id, preset }: Choice): Group | undefined {
  if (id === 'minimax' || id === 'sensenova') return id
  if (!preset.abilities.includes('vision')) return undefined
  return preset.local ? 'local' : 'other'
}

export function ProviderStep({ onBack, onNext }: StepProps): ReactNode {
  const { t } = useTranslation()
  const presets = useApi('providers.presets', {})
  const servers = useApi('providers.findLocal', {}).data
  const readers = useReaders() ?? []
  const [group, setGroup] = useState<Group>()
  // With a remote provider already added, only this setting keeps the promise.
  const textOnly = useAction(async () => {
    if (readers.some(({ local }) => !local)) await saveSetting('localOnly', true)
    onNext()
  })
  if (group && presets.data) {
    const choices = choicesOf(presets.data, servers).filter((choice) => groupOf(choice) === group)
    return <SetUp group={group} choices={choices} onBack={() => setGroup(undefined)} onNext={onNext} />
  }
  return (
    <Step title={t('wizard.provider.title')} text={t('wizard.provider.text')} onBack={onBack}>
      <Loaded query={presets}>
        {() => (
          <div className="card options">
            {readers.length > 0 && (
              <Option
                icon={Check}
                title={t('wizard.provider.keep', { names: formatList(readers.map(nameOf)) })}
                hint={t('wizard.provider.keepHint')}
                onClick={onNext}
              />
            )}
            {(Object.keys(groups) as Group[]).map((name) => (
              <Option
                key={name}
                icon={groups[name]}
                title={t(`wizard.provider.${name}`)}
                hint={
                  name === 'local' && servers?.length
                    ? t('wizard.provider.running', { names: formatList(servers.map(({ label }) => label)) })
                    : t(`wizard.provider.${name}Hint`)
                }
                onClick={() => setGroup(name)}
              />
            ))}
            <Option
              icon={ScanText}
              title={t('wizard.provider.textOnly')}
              hint={t('wizard.provider.textOnlyHint')}
              onClick={() => textOnly.mutate()}
            />
          </div>
        )}
      </Loaded>
    </Step>
  )
}

function Option({
  icon,
  title,
  hint,
  onClick,
}: {
  icon: LucideIcon
  title: string
  hint: string
  onClick: () => void
}): ReactNode {
  return (
    <button type="button" className="card-row" onClick={onClick}>
      <Tile icon={icon} tone="accent" />
      <span className="grow">
        <span className="title">{title}</span>
        <span className="hint">{hint}</span>
      </span>
      <ChevronRight />
    </button>
  )
}

function SetUp({ group, choices, onBack, onNext }: StepProps & { group: Group; choices: Choice[] }): ReactNode {
  const { t } = useTranslation()
  const [chosen, setChosen] = useState<string>()
  const [saved, setSaved] = useState<SaveResult>()
  const choice = choices.find(({ id, found }) => (chosen ? id === chosen : found)) ?? choices[0]!
  const onlyOne = choices.length === 1
  return (
    <Step
      key={saved ? 'saved' : 'form'}
      title={saved ? t('wizard.provider.ready', { name: choice.label }) : t(`wizard.provider.${group}`)}
      text={t(
        saved
          ? 'wizard.provider.readyText'
          : group === 'local'
            ? 'wizard.provider.localText'
            : 'wizard.provider.keyText',
      )}
      onBack={onBack}
      actions={
        saved && (
          <Button large look="primary" onClick={onNext}>
            {t('continue')}
          </Button>
        )
      }
    >
      <div className="stack">
        {!saved && !onlyOne && (
          <div className="row">
            <span className="grow label">{t('providers.form.provider')}</span>
            <Select
              label={t('providers.form.provider')}
              value={choice.id}
              options={choices.map(({ id, label }) => ({ value: id, label }))}
              onChange={setChosen}
            />
          </div>
        )}
        {!saved && group === 'local' && !choice.found && (
          <Callout tone="plain" title={t('wizard.provider.notRunning', { name: choice.label })} />
        )}
        {!saved && (
          <ProviderForm
            key={`${choice.id}/${choice.found?.baseUrl}`}
            choice={choice}
            checkOnPaste={onlyOne}
            onSaved={setSaved}
          />
        )}
        {saved &&
          (saved.check ? (
            <VerdictNote verdict={saved.check} />
          ) : (
            <Callout tone="plain" title={t('wizard.provider.unchecked')} />
          ))}
        {saved?.check?.quota && (
          <dl className="stats card quota">
            <QuotaMeters quota={saved.check.quota} />
          </dl>
        )}
        {((saved && choice.id === 'minimax') || choice.id === 'mmx') && (
          <MmxSetup provider={choice.id === 'minimax' ? saved?.provider?.id : undefined} />
        )}
      </div>
    </Step>
  )
}
