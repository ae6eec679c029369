import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { DshHome, OtherPlugin } from '../../shared/api/dsh.ts'
import { useAction, useApi } from '../data/queries.ts'
import { call } from '../host/index.ts'
import { ImportRow } from '../providers/import-row.tsx'
import { Button } from '../ui/button.tsx'
import { Row, Section } from '../ui/layout.tsx'
import { Badge } from '../ui/states.tsx'

/** Vision plugins beside ours: take over their settings, and switch them off or on again. */
export function OtherPlugins({ home }: { home: DshHome }): ReactNode {
  const { t } = useTranslation()
  const plugins = home.otherPlugins.filter(({ enabled, switchedOff }) => enabled || switchedOff)
  const found = useApi('setup.findImports', {}, { enabled: plugins.some(({ predecessor }) => predecessor) })
  const imports = found.data?.candidates.filter(({ where }) => plugins.some((plugin) => plugin.package === where))
  if (plugins.length === 0) return null
  return (
    <Section title={t('dsh.others.title')}>
      <div className="card">
        {imports?.map((candidate) => (
          <ImportRow key={candidate.id} candidate={candidate} />
        ))}
        {plugins.map((plugin) => (
          <PluginRow key={`${plugin.package}/${plugin.profile}`} home={home.path} plugin={plugin} />
        ))}
      </div>
    </Section>
  )
}

function PluginRow({ home, plugin }: { home: string; plugin: OtherPlugin }): ReactNode {
  const { t } = useTranslation()
  const { package: name, profile, enabled } = plugin
  const toggle = useAction(() => call('dsh.switchPlugin', { home, package: name, profile, enabled: !enabled }))
  return (
    <Row
      title={
        <>
          {name}
          {profile && <Badge>{profile}</Badge>}
        </>
      }
      hint={t(enabled ? 'dsh.others.on' : 'dsh.others.off')}
    >
      <Button busy={toggle.isPending} onClick={() => toggle.mutate()}>
        {t(enabled ? 'dsh.others.switchOff' : 'dsh.others.switchOn')}
      </Button>
    </Row>
  )
}
