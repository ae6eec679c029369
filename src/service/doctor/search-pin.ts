import { globSync, readFileSync } from 'node:fs'
import path from 'node:path'
import {
  applyLayers,
  isEnabled,
  isOwnedByDsh,
  packageOf,
  type Composer,
  type Composition,
  type Row,
} from '../dsh/composition.ts'
import { PATCH_FILE, PLUGIN_PACKAGE, profileFile, profileFolder } from '../dsh/layout.ts'
import { isEntry } from '../dsh/parse.ts'
import { appendEntry, replaceText } from '../dsh/patch-edit.ts'
import { diagnosis, locate, type Diagnosis } from './diagnosis.ts'

const STOCK_PROVIDER = 'deepseek-official'
/** The ids under which our plugin searches. */
const OWN_PROVIDERS = ['dsh-companion', 'mmx-search']
/** Stands in for dsh's bundle in a home where dsh has not run yet. */
const stockLayer = { file: '', entries: [{ insert: [{ id: 'web' }] }] }
const MAX_SOURCE_FILES = 2000

export function checkSearchPin(composer: Composer, { profile, rows, layers }: Composition): Diagnosis[] {
  const { draft } = composer
  const web = (composer.dshVersion ? rows : applyLayers([stockLayer, ...layers])).findLast(({ id }) => id === 'web')
  const config = web?.options.config
  if (!web || !isEnabled(web) || !isEntry(config)) return []
  const provider = config.searchProvider
  if (typeof provider !== 'string' || provider === STOCK_PROVIDER) return []
  if (rows.some((row) => isEnabled(row) && mayRegister(composer, profile, row, provider))) return []
  const { layer, place } = web.configFrom
  const { where, file, line, profile: concerned } = locate(draft, web.configFrom, profile)
  const restated = { id: 'web', config: { ...config, searchProvider: STOCK_PROVIDER } }
  return [
    diagnosis('search_pin', `${file}:${concerned ?? ''}`, {
      params: { provider, file, line },
      profile: concerned,
      cause: `Web search is pinned to "${provider}" in ${where}, but no plugin of the profile ${profile} provides that, so every search fails.`,
      fix: `Install that provider, or pin search to "${STOCK_PROVIDER}".`,
      // The home's pin may be right for another profile.
      repair: layer === composer.homeLayer && servesAnother(composer, provider) ? 'ask' : 'safe',
      apply: layer.bundle
        ? () => appendEntry(draft, profileFile(profile, PATCH_FILE), restated)
        : () => replaceText(draft, layer.file, [...place, 'config', 'searchProvider'], STOCK_PROVIDER),
    }),
  ]
}

function servesAnother(composer: Composer, provider: string): boolean {
  return composer.all.some(({ profile, rows }) =>
    rows.some((row) => isEnabled(row) && mayRegister(composer, profile, row, provider)),
  )
}

/** Providers are registered in code, so a plugin counts if its code or its config so much as names the id. */
function mayRegister(composer: Composer, profile: string, { id, name, options }: Row, provider: string): boolean {
  if (name === PLUGIN_PACKAGE) return OWN_PROVIDERS.includes(provider)
  if (id === 'web' || name.startsWith('cordis:') || (isOwnedByDsh(name) && !name.includes('search'))) return false
  if (JSON.stringify(options.config ?? '').includes(provider)) return true
  const wanted = packageOf(name)
  const folder = wanted && composer.packageFolder(profile, wanted)
  if (wanted && !folder) return isOwnedByDsh(wanted)
  try {
    const sources = folder
      ? globSync('**/*.{js,mjs,cjs,ts}', { cwd: folder, exclude: ['**/node_modules'] }).map((file) =>
          path.join(folder, file),
        )
      : [path.resolve(profileFolder(composer.draft.home, profile), name)]
    return sources.length > MAX_SOURCE_FILES || sources.some((source) => readFileSync(source).includes(provider))
  } catch {
    return true // Code that we cannot read gets the benefit of the doubt.
  }
}
