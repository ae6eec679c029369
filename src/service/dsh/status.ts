import { existsSync } from 'node:fs'
import type { DshHome, DshProfile } from '../../shared/api/dsh.ts'
import { Composer, isEnabled, type Composition } from './composition.ts'
import { Draft } from './draft.ts'
import type { Dsh } from './index.ts'
import type { KnownHome } from './known-homes.ts'
import { isFolder, PLUGIN_PACKAGE, profileFolder, realPath } from './layout.ts'
import { findOtherPlugins } from './other-plugins.ts'
import { connectionOf } from './own-row.ts'

export function describeHome(dsh: Dsh, home: KnownHome, composer = new Composer(new Draft(home.path))): DshHome {
  return {
    ...home,
    exists: isFolder(home.path),
    connection: connectionOf(composer, dsh.core.home),
    dshVersion: composer.dshVersion,
    problem: composer.homeErrors[0]?.message,
    profiles: composer.all.map((composition) => describeProfile(dsh, composer, composition)),
    otherPlugins: findOtherPlugins(composer).map(({ rows: _rows, ...plugin }) => plugin),
  }
}

function describeProfile({ core, links }: Dsh, composer: Composer, { profile, rows }: Composition): DshProfile {
  const folder = profileFolder(composer.draft.home, profile)
  const reports = links.reports.filter((report) => realPath(report.profile) === realPath(folder))
  const latest = reports.at(-1)
  // Settings know a profile by dsh's spelling of its folder.
  const path = latest?.profile ?? folder
  const copy = composer.packageFolder(profile, PLUGIN_PACKAGE)
  const hasRow = rows.some((row) => row.name === PLUGIN_PACKAGE && isEnabled(row))
  return {
    name: profile,
    path,
    served: core.settings.current.dsh.profiles[path]?.served ?? true,
    installed: hasRow && copy !== undefined && existsSync(`${copy}/index.js`),
    loaded: latest !== undefined,
    dshVersion: latest?.dshVersion ?? composer.dshVersion,
    features: latest?.features ?? [],
    restartNeeded: reports.some(({ build }) => build !== (composer.manifestIn(copy)?.build ?? build)),
  }
}
