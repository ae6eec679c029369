import type { ReactNode } from 'react'

export function Row({ label, hint, children }: { label: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <label className="dshc-row">
      <span className="dshc-label">
        {label}
        {hint && <span className="dshc-hint">{hint}</span>}
      </span>
      {children}
    </label>
  )
}
