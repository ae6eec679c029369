// Finds the vision plugins other than ours.
import type { OtherPlugin } from '../../shared/api/dsh.ts'
import { applyLayers, isEnabled, isOwnedByDsh, packageOf, type Composer, type Row } from './composition.ts'
import { PLUGIN_PACKAGE } from './layout.ts'

const PREDECESSORS = new Set(['dsh-sensenova-vision-aid', 'dsh-vision-auto', 'dsh-mmx'])
/** It has no vision of its own, so it is not in our way. */
const SHELL_PLUGIN = 'dsh-plugin-hyper'
const VISION_WORD = /(^|[^a-z])(vision|ocr|modlens|vlm|mmx)([^a-z]|$)/i

/** The field that marks the entries with which we switched a plugin off. It holds that plugin's name; dsh ignores it. */
export const SWITCH_MARK = 'companionSwitchedOff'

export interface FoundPlugin extends OtherPlugin {
  /** Each with its `options.config` as dsh would pass it. A `!!js` value is an `Expression`. */
  rows: Row[]
}

export function findOtherPlugins(composer: Composer): FoundPlugin[] {
  const scopes = [
    { profile: undefined, rows: applyLayers([composer.homeLayer]) },
    ...composer.all.map(({ profile, rows }) => ({
      profile,
      rows: rows.filter(({ layer }) => layer !== composer.homeLayer),
    })),
  ]
  return scopes.flatMap(({ profile, rows }) =>
    [...Map.groupBy(rows, pluginOf)].flatMap(([name, ownRows]) => {
      if (!name || !isVisionPlugin(name, () => composer.packageFolder(profile ?? '', name), composer)) return []
      return {
        package: name,
        profile,
        enabled: ownRows.some(isEnabled),
        switchedOff: ownRows.some(({ options }) => options[SWITCH_MARK] === name),
        predecessor: PREDECESSORS.has(name.replace(/^@[^/]+\//, '')),
        rows: ownRows,
      }
    }),
  )
}

/** A bundle answers for every row that it brings. */
function pluginOf({ layer, name }: Row): string | undefined {
  return layer.bundle ?? packageOf(name)
}

function isVisionPlugin(name: string, folder: () => string | undefined, composer: Composer): boolean {
  if (isOwnedByDsh(name) || name === PLUGIN_PACKAGE || name === SHELL_PLUGIN) return false
  if (VISION_WORD.test(name)) return true
  const keywords = composer.manifestIn(folder())?.keywords
  return Array.isArray(keywords) && keywords.includes('vision')
}
