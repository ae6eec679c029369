import { CircleAlert, CircleCheck, ClipboardList, RotateCw, ShieldCheck, TriangleAlert } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { Check, DoctorReport, Finding } from '../../shared/api/doctor.ts'
import { refresh, useAction, useApi } from '../data/queries.ts'
import { call } from '../host/index.ts'
import { Button, CopyButton, IconButton } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { shortPath } from '../ui/format.ts'
import { Row } from '../ui/layout.tsx'
import { Badge, Callout, Loaded, Tile } from '../ui/states.tsx'
import { toast } from '../ui/toast.tsx'
import { RestoreDialog } from './restore-dialog.tsx'

export function Health(): ReactNode {
  const { t } = useTranslation()
  const report = useApi('doctor.check', {})
  const [sharing, setSharing] = useState(false)
  const fix = useAction(async (ids: string[] | undefined) => {
    const { fixed, failed } = await call('doctor.fix', { ids })
    await refresh('doctor.check')
    if (fixed.length > 0) toast(t('health.fixed', { count: fixed.length }))
    return failed
  })
  const summary = ({ ok, checks }: DoctorReport): ReactNode => {
    const findings = checks.flatMap((check) => check.findings)
    const faults = findings.filter(({ severity }) => severity === 'fault').length
    return (
      <Row
        lead={<Tile icon={ok ? ShieldCheck : CircleAlert} tone={ok ? 'good' : 'bad'} />}
        title={ok ? t('health.ok') : t('health.faults', { count: faults })}
        hint={t('health.hint')}
      >
        {findings.some(({ repair }) => repair === 'safe') && (
          <Button look="primary" busy={fix.isPending} onClick={() => fix.mutate(undefined)}>
            {t('health.fixAll')}
          </Button>
        )}
        <IconButton
          icon={RotateCw}
          label={t('health.again')}
          busy={report.isFetching}
          onClick={() => void report.refetch()}
        />
      </Row>
    )
  }
  return (
    <div className="stack">
      <Loaded query={report}>
        {(loaded) => (
          <>
            <div className="card">{summary(loaded)}</div>
            {fix.data?.map(({ finding, error }) => (
              <Callout key={finding.id} tone="bad" title={t('health.fixFailed')} detail={error} />
            ))}
            <div className="card">
              {loaded.checks.map((check) => (
                <CheckRow key={`${check.area}/${check.home}`} check={check} onFix={(id) => fix.mutate([id])} />
              ))}
            </div>
          </>
        )}
      </Loaded>
      <div className="row">
        <Button icon={ClipboardList} onClick={() => setSharing(true)}>
          {t('health.diagnostics')}
        </Button>
        <span className="hint">{t('health.diagnosticsHint')}</span>
      </div>
      {sharing && <Diagnostics onClose={() => setSharing(false)} />}
    </div>
  )
}

function CheckRow({
  check: { area, home, findings },
  onFix,
}: {
  check: Check
  onFix: (id: string) => void
}): ReactNode {
  const { t } = useTranslation()
  // Kept here, since the dialog outlives the finding that it cures.
  const [restoring, setRestoring] = useState<Finding>()
  const tone = findings.some(({ severity }) => severity === 'fault') ? 'bad' : findings.length > 0 ? 'warn' : 'good'
  const Icon = { bad: CircleAlert, warn: TriangleAlert, good: CircleCheck }[tone]
  return (
    <section className="check">
      <header className="row" data-tone={tone}>
        <Icon />
        <h2>{t(`health.area.${area}`)}</h2>
        <span className="grow hint truncate">{home && shortPath(home)}</span>
        {findings.length === 0 && <span className="hint">{t('health.fine')}</span>}
      </header>
      {findings.map((finding) => (
        <FindingRow
          key={finding.id}
          finding={finding}
          home={home}
          onFix={() => onFix(finding.id)}
          onRestore={() => setRestoring(finding)}
        />
      ))}
      {restoring?.restore && home && (
        <RestoreDialog
          id={restoring.restore}
          title={t('backups.good')}
          home={home}
          profile={restoring.profile}
          onClose={() => setRestoring(undefined)}
        />
      )}
    </section>
  )
}

interface FindingRowProps {
  finding: Finding
  home?: string
  onFix: () => void
  onRestore: () => void
}

function FindingRow({ finding, home, onFix, onRestore }: FindingRowProps): ReactNode {
  const { t } = useTranslation()
  const { code, params, profile, stopsDsh, repair, restore, cause } = finding
  const file = String(params.file ?? '')
  const replace = { ...params, file: home && file.startsWith(home) ? file.slice(home.length + 1) : shortPath(file) }
  return (
    <div className="finding row">
      <div className="grow">
        <p className="row wrap" title={cause}>
          {t(`health.cause.${code}`, { replace })}
          {profile && <Badge>{profile}</Badge>}
          {stopsDsh && <Badge tone="bad">{t('health.stopsDsh')}</Badge>}
        </p>
        <p className="hint">{params.detail}</p>
        <p className="hint">{t(`health.fix.${code}`, { replace })}</p>
      </div>
      {restore && home && repair !== 'safe' && <Button onClick={onRestore}>{t('health.restoreGood')}</Button>}
      {repair !== 'manual' && <Button onClick={onFix}>{t('health.fixOne')}</Button>}
    </div>
  )
}

function Diagnostics({ onClose }: { onClose: () => void }): ReactNode {
  const { t } = useTranslation()
  const report = useApi('doctor.diagnostics', {}, { gcTime: 0 })
  return (
    <Dialog
      wide
      title={t('health.diagnosticsTitle')}
      footer={report.data && <CopyButton text={report.data.text} label={t('copy')} />}
      onClose={onClose}
    >
      <Loaded query={report}>{({ text }) => <pre className="code-block">{text}</pre>}</Loaded>
    </Dialog>
  )
}
