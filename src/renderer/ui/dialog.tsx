import { X } from 'lucide-react'
import { useId, useLayoutEffect, useRef, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { useAction } from '../data/queries.ts'
import { Button, IconButton } from './button.tsx'
import { ErrorNote } from './states.tsx'

interface DialogProps {
  title: string
  wide?: boolean
  footer?: ReactNode
  onClose: () => void
  children: ReactNode
}

/** Open while it is mounted. The browser's own dialog needs no injected style, which the CSP forbids. */
export function Dialog({ title, wide, footer, onClose, children }: DialogProps): ReactNode {
  const { t } = useTranslation()
  const titleId = useId()
  const ref = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const dialog = ref.current!
    dialog.showModal()
    dialog.querySelector<HTMLElement>('input.input, footer button')?.focus()
    // Closing, unlike removal, gives the focus back.
    return () => dialog.close()
  }, [])
  return (
    <dialog ref={ref} className={wide ? 'dialog wide' : 'dialog'} aria-labelledby={titleId} onCancel={onClose}>
      <header className="row">
        <h2 id={titleId} className="grow">
          {title}
        </h2>
        <IconButton icon={X} label={t('close')} onClick={onClose} />
      </header>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must reach what scrolls */}
      <div className="stack" tabIndex={0}>
        {children}
      </div>
      {footer && <footer className="row">{footer}</footer>}
    </dialog>
  )
}

interface ConfirmProps extends Omit<DialogProps, 'footer'> {
  action: string
  danger?: boolean
  disabled?: boolean
  /** The dialog closes when this succeeds, and shows the error when it fails. */
  onConfirm: () => Promise<unknown>
}

export function Confirm({ action, danger, disabled, onConfirm, children, ...dialog }: ConfirmProps): ReactNode {
  const { t } = useTranslation()
  const formId = useId()
  const confirm = useAction(() => onConfirm().then(dialog.onClose), { showsOwnError: true })
  const footer = (
    <>
      <Button onClick={dialog.onClose}>{t('cancel')}</Button>
      <Button
        type="submit"
        form={formId}
        look={danger ? 'danger' : 'primary'}
        disabled={disabled}
        busy={confirm.isPending}
      >
        {action}
      </Button>
    </>
  )
  return (
    <Dialog {...dialog} footer={footer}>
      <form
        id={formId}
        className="stack"
        onSubmit={(event) => {
          event.preventDefault()
          confirm.mutate()
        }}
      >
        {children}
        <ErrorNote error={confirm.error} />
      </form>
    </Dialog>
  )
}
