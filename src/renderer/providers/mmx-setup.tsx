import { useQuery } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { apiQuery, refresh, useAction, useApi } from '../data/queries.ts'
import { call } from '../host/index.ts'
import { Button } from '../ui/button.tsx'
import { shortPath } from '../ui/format.ts'
import { Command, Disclosure, Row } from '../ui/layout.tsx'
import { Badge, ErrorNote, Loaded } from '../ui/states.tsx'

/** The user may be installing it in a terminal meanwhile. */
const LOOK_AGAIN_MS = 3000

/** Installs MiniMax's own command line, and with `provider` offers to sign it in with that provider's key. */
export function MmxSetup({ provider }: { provider?: string }): ReactNode {
  const { t } = useTranslation()
  const status = useQuery({ ...apiQuery('mmx.status', {}), refetchInterval: LOOK_AGAIN_MS })
  const platform = useApi('service.status', {}).data?.platform
  const [lastLine, setLastLine] = useState('')
  const run = useAction(
    async (step: 'install' | 'login') => {
      if (step === 'login') await call('mmx.login', { provider: provider! })
      else await call('mmx.install', {}, { onEvent: ({ line }) => setLastLine(line) })
      await refresh('mmx.status')
    },
    { showsOwnError: true },
  )
  const system = platform === 'win32' || platform === 'darwin' ? platform : 'linux'
  return (
    <Loaded query={status}>
      {({ program, login, configFile, canInstall }) => (
        <>
          <div className="card">
            <Row title="mmx" hint={run.isPending && !program && lastLine ? lastLine : t('providers.mmx.about')}>
              {program ? (
                <Badge tone="good">{t(login === 'none' ? 'providers.mmx.installed' : 'providers.mmx.signedIn')}</Badge>
              ) : (
                <Button disabled={!canInstall} busy={run.isPending} onClick={() => run.mutate('install')}>
                  {t('providers.mmx.install')}
                </Button>
              )}
            </Row>
            {program && login === 'none' && provider && (
              <Row
                title={t('providers.mmx.login')}
                hint={t('providers.mmx.loginHint', { file: shortPath(configFile) })}
              >
                <Button busy={run.isPending} onClick={() => run.mutate('login')}>
                  {t('providers.mmx.loginAction')}
                </Button>
              </Row>
            )}
          </div>
          <ErrorNote error={run.error} />
          {!program && (
            <Disclosure title={t('providers.mmx.byHand')} open={!canInstall || run.isError}>
              <p className="hint">{t(`providers.mmx.steps.${system}`)}</p>
              <Command text="npm install --global mmx-cli" />
              <Command text="mmx auth login" />
            </Disclosure>
          )}
        </>
      )}
    </Loaded>
  )
}
