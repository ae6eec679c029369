import { Cpu, KeyRound, ScanText, SquareTerminal, Terminal } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { useApi } from '../data/queries.ts'
import { ImportRow } from '../providers/import-row.tsx'
import { afterPaint } from '../ui/after-paint.ts'
import { Button, Spinner } from '../ui/button.tsx'
import { formatList, shortPath } from '../ui/format.ts'
import { Illustration } from '../ui/illustration.tsx'
import { Row, Section } from '../ui/layout.tsx'
import { Badge, Callout, ErrorNote, Tile } from '../ui/states.tsx'
import { Step, type StepProps } from './step.tsx'

export function WelcomeStep({ onNext }: StepProps): ReactNode {
  const { t } = useTranslation()
  // Looking around the machine starts programs and loads code, so it waits until the step is on show.
  const [enabled, setEnabled] = useState(false)
  useEffect(() => void afterPaint().then(() => setEnabled(true)), [])
  const homes = useApi('dsh.homes', {}, { enabled })
  const imports = useApi('setup.findImports', {}, { enabled })
  const servers = useApi('providers.findLocal', {}, { enabled })
  const mmx = useApi('mmx.status', {}, { enabled })
  const existing = homes.data?.filter(({ exists }) => exists) ?? []
  const found = <Badge tone="good">{t('wizard.found.yes')}</Badge>
  const none = ({ isPending }: { isPending: boolean }): ReactNode =>
    isPending ? <Spinner /> : <span className="hint">{t('wizard.found.no')}</span>
  return (
    <Step
      title={t('wizard.welcome.title')}
      text={t('wizard.welcome.text')}
      art={<Illustration />}
      actions={
        <Button large look="primary" onClick={onNext}>
          {t('continue')}
        </Button>
      }
    >
      <Section title={t('wizard.found.title')}>
        <div className="card">
          {existing.map(({ path, profiles }) => (
            <Row
              key={path}
              lead={<Tile icon={SquareTerminal} tone="accent" />}
              title="dsh"
              hint={[shortPath(path), formatList(profiles.map(({ name }) => name))].filter(Boolean).join(' · ')}
            >
              {found}
            </Row>
          ))}
          {existing.length === 0 && (
            <Row lead={<Tile icon={SquareTerminal} />} title="dsh" hint={t('wizard.found.noDsh')}>
              {none(homes)}
            </Row>
          )}
          <Row lead={<Tile icon={ScanText} tone="accent" />} title={t('onDevice')} hint={t('wizard.found.ocr')}>
            <Badge tone="good">{t('providers.builtIn')}</Badge>
          </Row>
          {imports.data?.candidates.map((candidate) => (
            <ImportRow key={candidate.id} candidate={candidate} />
          ))}
          {!imports.data?.candidates.length && (
            <Row lead={<Tile icon={KeyRound} />} title={t('wizard.found.keys')} hint={t('wizard.found.keysHint')}>
              {none(imports)}
            </Row>
          )}
          {servers.data?.map(({ baseUrl, label, models }) => (
            <Row
              key={baseUrl}
              lead={<Tile icon={Cpu} tone="accent" />}
              title={label}
              hint={formatList(models.slice(0, 3)) || baseUrl}
            >
              {found}
            </Row>
          ))}
          {!servers.data?.length && (
            <Row lead={<Tile icon={Cpu} />} title={t('wizard.found.servers')} hint="Ollama · LM Studio · llama.cpp">
              {none(servers)}
            </Row>
          )}
          <Row
            lead={<Tile icon={Terminal} tone={mmx.data?.program ? 'accent' : 'plain'} />}
            title="mmx"
            hint={t('providers.mmx.title')}
          >
            {mmx.data?.program ? found : none(mmx)}
          </Row>
        </div>
        {imports.data?.problems.map(({ file, message }) => (
          <Callout
            key={file}
            tone="warn"
            title={t('health.cause.file_unreadable', { file: shortPath(file) })}
            detail={message}
          />
        ))}
        <ErrorNote error={homes.error ?? imports.error ?? servers.error ?? mmx.error} />
      </Section>
    </Step>
  )
}
