import { existsSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { HYPER_PACKAGE } from '../../shared/hyper.ts'
import { isEnabled, isOwnedByDsh, packageOf, type Composer, type Composition } from '../dsh/composition.ts'
import type { Draft } from '../dsh/draft.ts'
import { MANIFEST_FILE, profileFile, profileFolder } from '../dsh/layout.ts'
import { Expression, parseManifest } from '../dsh/parse.ts'
import { appendEntry } from '../dsh/patch-edit.ts'
import { diagnosis, locate, type Diagnosis } from './diagnosis.ts'

export function checkRowPackages(composer: Composer, { profile, rows }: Composition): Diagnosis[] {
  const { draft } = composer
  return rows.flatMap((row) => {
    const { id, name, layer, options } = row
    // A row under a `!!js` condition looks after itself, and a bundle's rows come with the bundle's own packages.
    if (!isEnabled(row) || options.disabled || layer.bundle) return []
    const places = missingPlaces(composer, profile, name)
    if (!places) return []
    const { where, file, line, profile: concerned } = locate(draft, row, profile)
    const exists = `process.getBuiltinModule('node:fs').existsSync(new URL(place, baseUrl))`
    const guard = new Expression(
      `!${JSON.stringify(places).replaceAll("'", '%27').replaceAll('"', "'")}.some((place) => ${exists})`,
    )
    const install = packageOf(name)
      ? `Install it (dsh plugin --profile ${profile} add ${packageOf(name)})`
      : 'Put it back'
    return diagnosis('package_missing', `${file}:${id ?? name}`, {
      params: { id: id ?? '', package: name, file, line },
      profile: concerned,
      stopsDsh: true,
      cause: `The row in ${where} loads "${name}", which the profile ${profile} does not have.`,
      fix: id ? `${install}, or let dsh skip the row for as long as it is missing.` : `${install}, or delete the row.`,
      apply: id ? () => appendEntry(draft, layer.file, { id, disabled: guard }) : undefined,
    })
  })
}

export function checkBundles({ draft }: Composer, { profile, missingBundles }: Composition): Diagnosis[] {
  const manifest = profileFile(profile, MANIFEST_FILE)
  const file = draft.path(manifest)
  return missingBundles.map((name) =>
    diagnosis('bundle_missing', `${file}:${name}`, {
      params: { package: name, file },
      profile,
      stopsDsh: true,
      cause: `The profile ${profile} lists the bundle "${name}", which is not installed or is no bundle.`,
      fix: `Run "${name === HYPER_PACKAGE ? 'dsh-companion hyper' : `dsh plugin --profile ${profile}`} install", or take it off the list.`,
      repair: 'ask',
      apply: () => unlistBundle(draft, manifest, name),
    }),
  )
}

/** Where the row's code would have to be, as URLs from the profile's folder; undefined if it is there. */
function missingPlaces(composer: Composer, profile: string, name: string): string[] | undefined {
  const folder = pathToFileURL(profileFolder(composer.draft.home, profile) + path.sep)
  if (/^(\.|file:)/.test(name) || path.isAbsolute(name)) {
    const place = path.isAbsolute(name) ? pathToFileURL(name).href : name
    return existsSync(URL.parse(place, folder.href) ?? '') ? undefined : [place]
  }
  const wanted = packageOf(name)
  // Without dsh's links there is no telling which packages dsh brings.
  if (!wanted || (isOwnedByDsh(wanted) && !composer.dshVersion) || composer.packageFolder(profile, wanted))
    return undefined
  return [`node_modules/${wanted}`, `../node_modules/${wanted}`]
}

/** Written as dsh writes it. */
function unlistBundle(draft: Draft, file: string, name: string): void {
  const manifest = parseManifest(draft.read(file)!, file)
  const profile = manifest.dsh!.profile!
  profile.bundles = profile.bundles?.filter((bundle) => bundle !== name)
  draft.write(file, `${JSON.stringify(manifest, null, 2)}\n`)
}
