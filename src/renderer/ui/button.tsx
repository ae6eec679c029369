import { Check, Copy, ExternalLink, LoaderCircle, type LucideIcon } from 'lucide-react'
import { useState, type ComponentProps, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'

const COPIED_MS = 1500

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'primary' | 'quiet' | 'danger'
  large?: boolean
  icon?: LucideIcon
  /** Ignores clicks, but keeps the focus that `disabled` would drop. */
  busy?: boolean
}

export function Button({
  look,
  large,
  icon: Icon,
  busy,
  className,
  children,
  onClick,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={['button', look, large && 'large', className].filter(Boolean).join(' ')}
      aria-busy={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  )
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string }): ReactNode {
  return <Button look="quiet" className="icon-only" aria-label={label} title={label} {...rest} />
}

export function CopyButton({ text, label }: { text: string; label?: string }): ReactNode {
  const { t } = useTranslation()
  const [outcome, setOutcome] = useState<'copied' | 'copyFailed'>()
  const show = (next: typeof outcome): void => {
    setOutcome(next)
    setTimeout(() => setOutcome(undefined), COPIED_MS)
  }
  const copy = (): void =>
    void navigator.clipboard.writeText(text).then(
      () => show('copied'),
      () => show('copyFailed'),
    )
  const icon = outcome === 'copied' ? Check : Copy
  if (!label) return <IconButton icon={icon} label={t(outcome ?? 'copy')} onClick={copy} />
  return (
    <Button icon={icon} onClick={copy}>
      {outcome ? t(outcome) : label}
    </Button>
  )
}

export function OutsideLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <a className="link" href={href} target="_blank" rel="noreferrer">
      {children}
      <ExternalLink />
    </a>
  )
}

export function Spinner(): ReactNode {
  return <LoaderCircle className="spin" />
}
