import { useEffect, useRef, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { Button } from '../ui/button.tsx'

export interface StepProps {
  onBack: () => void
  onNext: () => void
}

interface StepLayoutProps {
  title: string
  text: string
  art?: ReactNode
  onBack?: () => void
  actions?: ReactNode
  children: ReactNode
}

export function Step({ title, text, art, onBack, actions, children }: StepLayoutProps): ReactNode {
  const { t } = useTranslation()
  const body = useRef<HTMLDivElement>(null)
  // The key field takes a paste at once; elsewhere a screen reader starts at the heading.
  useEffect(() => {
    const field = body.current?.querySelector<HTMLElement>('form > .field input')
    ;(field ?? body.current?.querySelector('h1'))?.focus()
  }, [])
  return (
    <>
      <div ref={body} className="page-body step">
        <header className="row">
          <div className="grow">
            <h1 tabIndex={-1}>{title}</h1>
            <p className="muted">{text}</p>
          </div>
          {art}
        </header>
        {children}
      </div>
      <footer className="step-footer row">
        {onBack && (
          <Button look="quiet" onClick={onBack}>
            {t('back')}
          </Button>
        )}
        <span className="grow" />
        {actions}
      </footer>
    </>
  )
}
