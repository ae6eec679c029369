import { X } from 'lucide-react'
import { RadioGroup } from 'radix-ui'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { changeSetting, useSettings } from '../data/settings.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { SavedInput, Segmented, Select, SwitchRow } from '../ui/controls.tsx'
import { Row, Section } from '../ui/layout.tsx'

export const modes = ['describe', 'route', 'tool', 'off'] as const
const searchModes = ['fallback', 'always', 'off'] as const
const MODEL_PATTERN = '[^\\/\\s]+\\/\\S+'

export function Behaviour(): ReactNode {
  const { t } = useTranslation()
  const { mode, alwaysDescribe, readOnPaste, webSearch, childAgent, visionModel } = useSettings().dsh
  const to = (key: string) => (value: unknown) => changeSetting(['dsh', key], value)
  const setVisionModel = (typed: string): void => {
    const [provider, ...model] = typed.split('/')
    to('visionModel')(typed ? { provider, model: model.join('/') } : undefined)
  }
  return (
    <>
      <Section title={t('dsh.modeTitle')}>
        <RadioGroup.Root className="modes" aria-label={t('dsh.modeTitle')} value={mode} onValueChange={to('mode')}>
          {modes.map((value) => (
            <RadioGroup.Item key={value} value={value}>
              <span className="title">{t(`dsh.mode.${value}`)}</span>
              <span className="hint">{t(`dsh.modeHint.${value}`)}</span>
            </RadioGroup.Item>
          ))}
        </RadioGroup.Root>
      </Section>
      <div className="card">
        <SwitchRow
          label={t('dsh.readOnPaste')}
          hint={t('dsh.readOnPasteHint')}
          value={readOnPaste}
          onChange={to('readOnPaste')}
        />
        <SwitchRow
          label={t('dsh.alwaysDescribe')}
          hint={t('dsh.alwaysDescribeHint')}
          value={alwaysDescribe}
          onChange={to('alwaysDescribe')}
        />
        <Row title={t('dsh.search.title')} hint={t(`dsh.search.hint.${webSearch}`)}>
          <Segmented
            label={t('dsh.search.title')}
            value={webSearch}
            options={searchModes.map((value) => ({ value, label: t(`dsh.search.${value}`) }))}
            onChange={to('webSearch')}
          />
        </Row>
      </div>
      <Section title={t('dsh.models')}>
        <div className="card">
          <Row title={t('dsh.visionModel')} hint={t('dsh.visionModelHint')}>
            <SavedInput
              label={t('dsh.visionModel')}
              placeholder="provider/model"
              pattern={MODEL_PATTERN}
              value={visionModel ? `${visionModel.provider}/${visionModel.model}` : ''}
              onChange={setVisionModel}
            />
          </Row>
          <SwitchRow
            label={t('dsh.childAgent')}
            hint={t('dsh.childAgentHint')}
            value={childAgent}
            onChange={to('childAgent')}
          />
          <ModelOverrides />
        </div>
      </Section>
    </>
  )
}

function ModelOverrides(): ReactNode {
  const { t } = useTranslation()
  const { modelSees } = useSettings().dsh
  const [typed, setTyped] = useState('')
  const set = (model: string, sees: boolean | undefined): void => changeSetting(['dsh', 'modelSees', model], sees)
  return (
    <Row below title={t('dsh.overrides')} hint={t('dsh.overridesHint')}>
      {Object.entries(modelSees).map(([model, sees]) => (
        <div key={model} className="row">
          <code className="grow truncate">{model}</code>
          <Select
            label={model}
            value={sees ? 'sees' : 'blind'}
            options={(['sees', 'blind'] as const).map((value) => ({ value, label: t(`dsh.${value}`) }))}
            onChange={(value) => set(model, value === 'sees')}
          />
          <IconButton icon={X} label={`${t('remove')} ${model}`} onClick={() => set(model, undefined)} />
        </div>
      ))}
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault()
          set(typed, false)
          setTyped('')
        }}
      >
        <input
          className="input grow"
          required
          spellCheck={false}
          pattern={MODEL_PATTERN}
          aria-label={t('dsh.overrides')}
          placeholder="provider/model"
          value={typed}
          onChange={(event) => setTyped(event.target.value.trim())}
        />
        <Button type="submit" disabled={!typed}>
          {t('add')}
        </Button>
      </form>
    </Row>
  )
}
