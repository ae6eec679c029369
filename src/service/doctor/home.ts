import { Composer, type Composition } from '../dsh/composition.ts'
import { planConnect } from '../dsh/connection.ts'
import type { Draft } from '../dsh/draft.ts'
import type { Dsh } from '../dsh/index.ts'
import { PLUGIN_ENTRY } from '../dsh/plugin-copy.ts'
import { describeHome } from '../dsh/status.ts'
import { planSwitch } from '../dsh/switch-plugin.ts'
import { checkHomeFiles, checkProfileFiles } from './config-files.ts'
import { checkCredentials } from './credentials.ts'
import { diagnosis, type Diagnosis } from './diagnosis.ts'
import { checkDuplicates } from './duplicate-rows.ts'
import { checkEnvFile } from './env-file.ts'
import { checkBundles, checkRowPackages } from './missing-packages.ts'
import { checkSearchPin } from './search-pin.ts'

/** Checked in a home that has no profile yet, since the home's rows will apply to it. */
const FIRST_PROFILE = 'web'

export function examineHome(dsh: Dsh, draft: Draft): Diagnosis[] {
  const composer = new Composer(draft)
  const profiles = composer.all.length > 0 ? composer.all : [composer.compose(FIRST_PROFILE)]
  const found = [
    ...checkEnvFile(composer),
    ...startFaults(composer, profiles),
    // While a file or a bundle is missing from the picture, so may be the provider.
    ...profiles
      .filter(({ errors, missingBundles }) => errors.length + missingBundles.length + composer.homeErrors.length === 0)
      .flatMap((profile) => checkSearchPin(composer, profile)),
    ...checkConnection(dsh, composer),
  ]
  // What is wrong with the home's rows shows in every profile.
  return found.filter(({ id }, index) => found.findIndex((other) => other.id === id) === index)
}

export function wouldStart(draft: Draft, profile: string): boolean {
  const composer = new Composer(draft)
  return startFaults(composer, [composer.compose(profile)]).length === 0
}

function startFaults(composer: Composer, profiles: Composition[]): Diagnosis[] {
  const checks = [checkProfileFiles, checkBundles, checkDuplicates, checkRowPackages]
  return [
    ...checkHomeFiles(composer),
    ...checkCredentials(composer),
    ...profiles.flatMap((profile) => checks.flatMap((check) => check(composer, profile))),
  ]
}

function checkConnection(dsh: Dsh, composer: Composer): Diagnosis[] {
  const { draft } = composer
  const { path, exists, connection, problem, profiles, otherPlugins } = describeHome(
    dsh,
    dsh.homes.find(draft.home),
    composer,
  )
  if (problem) return []
  const apply = (): void => {
    planConnect(draft, dsh.core.home)
    dsh.homes.remember(path)
  }
  const served = profiles.filter((profile) => profile.served && profile.installed).map(({ name }) => name)
  const found: Diagnosis[] = []
  if (connection !== 'connected' && served.length === 0) {
    const cause = exists
      ? `${path} is not connected, so its models do not get our readings.`
      : `${path} does not exist yet, so there was nothing to check.`
    const fix = `Run: dsh-companion connect --dsh-home "${path}"`
    found.push(diagnosis('not_connected', path, { severity: 'warning', cause, fix, repair: 'ask', apply }))
  } else if (connection === 'connected' && !draft.read(PLUGIN_ENTRY)) {
    const cause = `${path} has our row, but the plugin's files are missing.`
    found.push(diagnosis('plugin_missing', path, { cause, fix: 'Copy the plugin again.', apply }))
  }
  for (const { name } of profiles.filter(({ restartNeeded }) => restartNeeded)) {
    const cause = `The dsh that runs the profile ${name} still holds an older copy of the plugin.`
    found.push(
      diagnosis('restart_needed', `${path}:${name}`, { severity: 'warning', profile: name, cause, fix: 'Restart it.' }),
    )
  }
  for (const { package: name, profile, enabled, predecessor } of otherPlugins) {
    if (!enabled || !(profile === undefined ? connection === 'connected' : served.includes(profile))) continue
    found.push(
      diagnosis('plugin_clash', `${path}:${profile ?? ''}:${name}`, {
        params: { package: name },
        profile,
        // A predecessor is known to claim the same tool names and hooks; of the others we only suspect it.
        severity: predecessor ? 'fault' : 'warning',
        cause: `${name} also handles images${profile ? ` in the profile ${profile}` : ''}, so they may be read twice or by the wrong plugin.`,
        fix: `${predecessor ? 'Import its settings with "dsh-companion provider import", then switch' : 'Switch'} it off; that can be undone.`,
        repair: 'ask',
        apply: () => planSwitch(draft, { package: name, profile, enabled: false }),
      }),
    )
  }
  return found
}
