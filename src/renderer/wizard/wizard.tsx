import './wizard.css'
import { Check } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { Banners } from '../app/banners.tsx'
import { navigate } from '../app/route.ts'
import { changeSetting, useSettings } from '../data/settings.ts'
import { Brand } from '../ui/brand.tsx'
import { Button } from '../ui/button.tsx'
import { ConnectStep } from './connect-step.tsx'
import { ProviderStep } from './provider-step.tsx'
import { TryStep } from './try-step.tsx'
import { WelcomeStep } from './welcome-step.tsx'

const steps = ['welcome', 'provider', 'connect', 'try'] as const
const views = { welcome: WelcomeStep, provider: ProviderStep, connect: ConnectStep, try: TryStep }

export function Wizard(): ReactNode {
  const { t, i18n } = useTranslation()
  const { wizardStep } = useSettings().window
  const [step, setStep] = useState(wizardStep === 'done' ? 'welcome' : wizardStep)
  const position = steps.indexOf(step)
  const go = (to: number): void => {
    const next = steps[to]
    changeSetting('window.wizardStep', next ?? 'done')
    if (next) setStep(next)
    else navigate('read')
  }
  const View = views[step]
  const other = i18n.language === 'en' ? { code: 'zh-CN', name: '中文' } : { code: 'en', name: 'English' }
  return (
    <div className="shell">
      <header className="sidebar">
        <Brand />
        <ol className="steps" aria-label={t('wizard.steps')}>
          {steps.map((name, index) => (
            <li
              key={name}
              className="row"
              aria-current={name === step ? 'step' : undefined}
              data-done={index < position || undefined}
            >
              <span className="number">{index < position ? <Check /> : index + 1}</span>
              <span className="label">{t(`wizard.step.${name}`)}</span>
            </li>
          ))}
        </ol>
        <div className="wizard-exits row">
          <Button look="quiet" lang={other.code} onClick={() => changeSetting('language', other.code)}>
            {other.name}
          </Button>
          <Button look="quiet" onClick={() => go(steps.length)}>
            {t('wizard.skip')}
          </Button>
        </div>
      </header>
      <main className="panel">
        <Banners outageOnly />
        <View onBack={() => go(position - 1)} onNext={() => go(position + 1)} />
      </main>
    </div>
  )
}
