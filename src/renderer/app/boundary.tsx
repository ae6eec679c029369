import { t } from 'i18next'
import { TriangleAlert } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { Button } from '../ui/button.tsx'
import { Empty } from '../ui/states.tsx'

/** Catches a page that throws, or whose code could not be fetched because the service was down. */
export class Boundary extends Component<{ children: ReactNode }, { problem?: string }> {
  override state: { problem?: string } = {}

  static getDerivedStateFromError(error: unknown): { problem: string } {
    return { problem: messageOf(error) }
  }

  override render(): ReactNode {
    if (this.state.problem === undefined) return this.props.children
    return (
      <Empty icon={TriangleAlert} tone="bad" title={t('shell.pageFailed')} text={this.state.problem}>
        <Button onClick={() => location.reload()}>{t('shell.reload')}</Button>
      </Empty>
    )
  }
}
