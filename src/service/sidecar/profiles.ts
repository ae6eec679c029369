import type { HyperInstallation, HyperProfile } from '../../shared/api/hyper.ts'
import { CompanionError } from '../../shared/errors.ts'
import type { Dsh } from '../dsh/index.ts'
import { profileFolder } from '../dsh/layout.ts'
import { isHyperProfile, removeProfile, writeBundle, writeProfile } from './profile-files.ts'
import { installedProfiles } from './status.ts'

interface Choice {
  profile?: string
  dshHome?: string
}

export async function installHyper(
  { core, homes, editor }: Dsh,
  { profile: name, command, dshHome: folder }: Choice & { profile: string; command?: string },
): Promise<HyperInstallation> {
  const dshHome = homes.find(folder).path
  const { snapshot } = await editor.change(dshHome, 'hyper', (draft) => writeProfile(draft, name, core.home))
  const settings = core.settings.update(({ hyper }) => {
    if (command) hyper.command = command
    if (!hyper.profiles.some((known) => known.name === name && known.dshHome === dshHome)) {
      hyper.profiles.push({ name, dshHome })
    }
  })
  core.events.changed('hyper')
  const { checkProgram } = await import('./check.ts')
  const profile = { name, dshHome, folder: profileFolder(dshHome, name) }
  return { profile, backup: snapshot, program: await checkProgram(settings) }
}

/** Removes every hyper profile that matches. */
export async function uninstallHyper({ core, homes, editor }: Dsh, choice: Choice = {}): Promise<HyperProfile[]> {
  const home = choice.dshHome && homes.find(choice.dshHome).path
  const removed = installedProfiles(core.settings.current).filter(
    ({ name, dshHome }) => name === (choice.profile ?? name) && dshHome === (home ?? dshHome),
  )
  if (choice.profile && removed.length === 0) {
    throw new CompanionError('not_found', `"${choice.profile}" is not a hyper profile${home ? ` in ${home}` : ''}.`)
  }
  for (const { name, dshHome } of removed) {
    await editor.change(dshHome, 'hyper', (draft) => removeProfile(draft, name))
    core.settings.update(({ hyper }) => {
      hyper.profiles = hyper.profiles.filter((known) => known.name !== name || known.dshHome !== dshHome)
    })
    core.events.changed('hyper')
  }
  return removed
}

/** Brings the plugin up to date after an update of the app. A profile that the user deleted stays deleted. */
export async function refreshBundles({ core, editor }: Dsh): Promise<void> {
  for (const { name, dshHome } of core.settings.current.hyper.profiles) {
    await editor.change(dshHome, 'hyper', (draft) => {
      if (isHyperProfile(draft, name)) writeBundle(draft, core.home)
    })
  }
}
