import { useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { hrefOf, useRoute } from '../app/route.ts'
import { useApi } from '../data/queries.ts'
import { Select } from '../ui/controls.tsx'
import { shortPath } from '../ui/format.ts'
import { PageHeader } from '../ui/layout.tsx'
import { Loaded } from '../ui/states.tsx'
import { Backups } from './backups.tsx'
import { Behaviour } from './behaviour.tsx'
import { Health } from './health.tsx'
import { Overview } from './overview.tsx'

const tabs = ['profiles', 'behaviour', 'backups', 'health'] as const

export default function DshPage(): ReactNode {
  const { t } = useTranslation()
  const { detail } = useRoute()
  const tab = tabs.find((known) => known === detail) ?? 'profiles'
  const homes = useApi('dsh.homes', {})
  const [chosen, setChosen] = useState<string>()
  return (
    <>
      <PageHeader title="dsh">
        <nav className="segmented" aria-label="dsh">
          {tabs.map((name) => (
            <a key={name} href={hrefOf('dsh', name)} aria-current={name === tab ? 'page' : undefined}>
              {t(`dsh.tab.${name}`)}
            </a>
          ))}
        </nav>
      </PageHeader>
      <div key={tab} className="page-body">
        {tab === 'behaviour' && <Behaviour />}
        {tab === 'health' && <Health />}
        {(tab === 'profiles' || tab === 'backups') && (
          <Loaded query={homes}>
            {(list) => {
              const home = list.find(({ path }) => path === chosen) ?? list[0]!
              return (
                <>
                  {list.length > 1 && (
                    <div className="row">
                      <span className="label">{t('dsh.home')}</span>
                      <Select
                        label={t('dsh.home')}
                        value={home.path}
                        options={list.map(({ path }) => ({ value: path, label: shortPath(path) }))}
                        onChange={setChosen}
                      />
                    </div>
                  )}
                  {tab === 'profiles' ? (
                    <Overview key={home.path} home={home} onAdded={setChosen} />
                  ) : (
                    <Backups key={home.path} home={home} />
                  )}
                </>
              )
            }}
          </Loaded>
        )}
      </div>
    </>
  )
}
