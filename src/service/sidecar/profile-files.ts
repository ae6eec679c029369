// A hyper profile's files in a dsh home, as edits to a draft.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { builtFile } from '../../client/runtime.ts'
import { CompanionError } from '../../shared/errors.ts'
import { HYPER_PACKAGE } from '../../shared/hyper.ts'
import type { Draft } from '../dsh/draft.ts'
import { MANIFEST_FILE, PATCH_FILE, PROFILE_CONFIG, profileFile, profileNames, SHARED_PACKAGES } from '../dsh/layout.ts'

/** Not in the profile's own node_modules, which pnpm prunes. Only a profile that lists it loads it. */
const BUNDLE_FOLDER = `${SHARED_PACKAGES}/${HYPER_PACKAGE}`
const NOTE_FILE = 'companion.json'
/** dsh writes it at each start. */
const ROOT_FILE = 'cordis.yml'

export function writeProfile(draft: Draft, name: string, ownHome: string): void {
  const manifestFile = profileFile(name, MANIFEST_FILE)
  const installed = isHyperProfile(draft, name)
  if (!installed && draft.read(manifestFile)) {
    throw new CompanionError(
      'conflict',
      `${draft.home} already has a profile "${name}" that is not ours. Choose another name with --profile.`,
    )
  }
  writeBundle(draft, ownHome)
  if (installed) return
  const bundles = ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-web-app', HYPER_PACKAGE]
  const manifest = { name: `dsh-profile-${name}`, private: true, dependencies: {}, dsh: { profile: { bundles } } }
  const patchFile = profileFile(name, PATCH_FILE)
  if (!draft.read(patchFile)) draft.write(patchFile, '# Your own changes to this profile.\n[]\n')
  draft.write(manifestFile, toJson(manifest))
}

/** A profile that no longer lists our bundle has become the user's, and stays. */
export function removeProfile(draft: Draft, name: string): void {
  if (isHyperProfile(draft, name)) {
    for (const file of [...PROFILE_CONFIG, ROOT_FILE]) draft.write(profileFile(name, file), undefined)
  }
  if (profileNames(draft.home).some((other) => isHyperProfile(draft, other))) return
  const folder = draft.path(BUNDLE_FOLDER)
  for (const file of existsSync(folder) ? readdirSync(folder) : []) draft.write(`${BUNDLE_FOLDER}/${file}`, undefined)
}

export function writeBundle(draft: Draft, ownHome: string): void {
  draft.write(`${BUNDLE_FOLDER}/${NOTE_FILE}`, toJson({ home: ownHome }))
  for (const file of readdirSync(builtFile('hyper-plugin'))) {
    draft.write(`${BUNDLE_FOLDER}/${file}`, readFileSync(builtFile('hyper-plugin', file)))
  }
}

/** By text, since a profile whose manifest is damaged today needs the bundle again once it is mended. */
export function isHyperProfile(draft: Draft, name: string): boolean {
  return draft.read(profileFile(name, MANIFEST_FILE))?.includes(JSON.stringify(HYPER_PACKAGE)) ?? false
}

function toJson(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`
}
