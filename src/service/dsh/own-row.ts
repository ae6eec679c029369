import type { Connection } from '../../shared/api/dsh.ts'
import { applyLayers, isEnabled, type Composer, type Layer, type Row } from './composition.ts'
import { PLUGIN_PACKAGE } from './layout.ts'
import { Expression, type Entry } from './parse.ts'
import { PLUGIN_ENTRY, pluginOwner } from './plugin-copy.ts'

export const OWN_ROW_ID = 'dsh-companion'

/** Guarded, so that dsh still starts when the plugin's folder is gone. */
export const ownEntry: Entry = {
  insert: [
    {
      id: OWN_ROW_ID,
      name: PLUGIN_PACKAGE,
      disabled: new Expression(`!process.getBuiltinModule('node:fs').existsSync(dshHomePath('${PLUGIN_ENTRY}'))`),
    },
  ],
}

/** Our rows in one patch file; more than one only after a slip in editing. */
export function ownRows(layer: Layer): Row[] {
  return applyLayers([layer]).filter(({ id, name }) => id === OWN_ROW_ID && name === PLUGIN_PACKAGE)
}

/** Read from the home itself, so there is no record of ours that could disagree with it. */
export function connectionOf(composer: Composer, ownHome: string): Connection {
  const owner = pluginOwner(composer.draft, ownHome)
  if (owner === 'other') return 'disconnected'
  if (ownRows(composer.homeLayer).some(isEnabled)) return 'connected'
  if (owner === 'nobody') return 'disconnected'
  // A slip that breaks the file is no decision to remove us.
  return composer.homeErrors.length > 0 ? 'connected' : 'removed'
}
