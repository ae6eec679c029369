import { Check, KeyRound, Puzzle } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { ImportCandidate } from '../../shared/api/setup.ts'
import { useAction } from '../data/queries.ts'
import { call } from '../host/index.ts'
import { Button } from '../ui/button.tsx'
import { formatList, shortPath } from '../ui/format.ts'
import { Row } from '../ui/layout.tsx'
import { Badge, Callout, Tile } from '../ui/states.tsx'
import { VerdictNote } from './verdict.tsx'

/** A key or a plugin's settings that were found on this machine, and the button that copies them. */
export function ImportRow({ candidate: { id, where, provider, settings } }: { candidate: ImportCandidate }): ReactNode {
  const { t } = useTranslation()
  const copy = useAction(async () => (await call('setup.import', { ids: [id] }))[0])
  const outcome = copy.data
  const names = Object.keys(settings)
  const facts = [
    provider?.maskedKeys[0],
    shortPath(where),
    provider?.baseUrl && t('providers.import.goesTo', { address: provider.baseUrl }),
    names.length > 0 && t('providers.import.changes', { names: formatList(names) }),
  ]
  return (
    <div>
      <Row
        lead={<Tile icon={provider ? KeyRound : Puzzle} tone="accent" />}
        title={provider ? t('providers.import.key', { name: provider.label }) : t('providers.import.settings')}
        hint={facts.filter(Boolean).join(' · ')}
      >
        {outcome?.imported ? (
          <Badge tone="good">
            <Check />
            {t('providers.import.done')}
          </Badge>
        ) : (
          <Button busy={copy.isPending} onClick={() => copy.mutate()}>
            {t('providers.import.action')}
          </Button>
        )}
      </Row>
      {outcome && !outcome.imported && (
        <div className="card-note">
          {outcome.check ? (
            <VerdictNote verdict={outcome.check} />
          ) : (
            <Callout tone="bad" title={t('providers.import.failed')} detail={outcome.error} />
          )}
        </div>
      )}
    </div>
  )
}
