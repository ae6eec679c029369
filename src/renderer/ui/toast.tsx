import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { Store, useStore } from '../data/store.ts'
import { IconButton } from './button.tsx'
import { Callout, explain, type Message } from './states.tsx'

const SHOWN_MS = 4000
const ERROR_SHOWN_MS = 12_000

const current = new Store<Message | undefined>(undefined)

function show(message: Message, ms: number): void {
  current.set(message)
  setTimeout(() => current.get() === message && current.set(undefined), ms)
}

export function toast(title: string, detail?: string): void {
  show({ tone: 'good', title, detail }, SHOWN_MS)
}

export function toastError(error: unknown): void {
  show(explain(error), ERROR_SHOWN_MS)
}

export function Toasts(): ReactNode {
  const { t } = useTranslation()
  const message = useStore(current)
  return (
    <div className="toasts" aria-live="polite">
      {message && (
        <Callout {...message}>
          <IconButton icon={X} label={t('dismiss')} onClick={() => current.set(undefined)} />
        </Callout>
      )}
    </div>
  )
}
