import type { ReactNode } from 'react'
// Inlined, so that it shows while the service is down.
import logo from '../../../resources/icon.svg?inline'

export function Brand(): ReactNode {
  return (
    <div className="brand row">
      <img className="logo" src={logo} alt="" />
      <span className="label">dsh-companion</span>
    </div>
  )
}
