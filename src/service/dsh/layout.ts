// Where dsh keeps what. Files are named relative to their home, with `/` on every system.
import { readdirSync, realpathSync, statSync } from 'node:fs'
import path from 'node:path'

export const PATCH_FILE = 'cordis.patch.yml'
export const MANIFEST_FILE = 'package.json'
export const CREDENTIALS_FILE = '.credentials.yaml'
export const ENV_FILE = '.env'
export const SETTINGS_FILE = 'settings.yaml'
export const LOCK_FILES = ['pnpm-lock.yaml', 'package-lock.json', 'yarn.lock']

/** The configuration, which is all that is watched and backed up. */
export const HOME_CONFIG = [PATCH_FILE, SETTINGS_FILE, 'settings.yml', 'settings.json']
export const PROFILE_CONFIG = [MANIFEST_FILE, PATCH_FILE, 'pnpm-workspace.yaml', ...LOCK_FILES]

/** Every profile finds packages here, and dsh links its own into it at each start. */
export const SHARED_PACKAGES = 'profiles/node_modules'
export const PLUGIN_PACKAGE = 'dsh-companion-plugin'
export const PLUGIN_FOLDER = `${SHARED_PACKAGES}/${PLUGIN_PACKAGE}`

export function profileFile(profile: string, name: string): string {
  return `profiles/${profile}/${name}`
}

export function profileFolder(home: string, profile: string): string {
  return path.join(home, 'profiles', profile)
}

/** Undefined for a file of the home itself. */
export function profileOf(file: string): string | undefined {
  return file.startsWith('profiles/') ? file.split('/')[1] : undefined
}

export function isFolder(folder: string): boolean {
  try {
    return statSync(folder).isDirectory()
  } catch {
    return false
  }
}

/** Every folder that is a profile, or may be about to become one. */
export function profileNames(home: string): string[] {
  if (!isFolder(path.join(home, 'profiles'))) return []
  return readdirSync(path.join(home, 'profiles'))
    .filter((name) => name !== 'node_modules' && isFolder(profileFolder(home, name)))
    .sort()
}

/** The configuration files that a home may have. */
export function configFiles(home: string): string[] {
  const inProfiles = profileNames(home).flatMap((profile) => PROFILE_CONFIG.map((name) => profileFile(profile, name)))
  return [...HOME_CONFIG, ...inProfiles]
}

/** One spelling for each place, also for one that does not exist yet. */
export function realPath(file: string): string {
  try {
    return realpathSync.native(file)
  } catch {
    const parent = path.dirname(file)
    return parent === file ? file : path.join(realPath(parent), path.basename(file))
  }
}
