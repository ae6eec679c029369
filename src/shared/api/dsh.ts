import { z } from 'zod'
import { method } from './method.ts'

export interface DshProfile {
  name: string
  /** Its folder, which is also its key in the setting `dsh.profiles`. */
  path: string
  /** False when the user opted it out. */
  served: boolean
  /** dsh will load the plugin here: through the home's row, or as a bundle of this profile. */
  installed: boolean
  /** A running dsh has reported in. */
  loaded: boolean
  dshVersion?: string
  /** What works in the running dsh; empty when none runs. */
  features: string[]
  /** A running dsh still holds an older copy of the plugin. */
  restartNeeded: boolean
}

/** A vision plugin other than ours, in one profile or, with no `profile`, in the whole home. */
export interface OtherPlugin {
  package: string
  profile?: string
  enabled: boolean
  /** We switched it off, so we can switch it on again. */
  switchedOff: boolean
  /** One of the plugins that this app replaces, whose settings can be imported. */
  predecessor: boolean
}

/** `removed`: we connected it, and the user has since taken out or disabled our row. */
export type Connection = 'connected' | 'disconnected' | 'removed'

export interface DshHome {
  path: string
  /** Only an `added` home can be forgotten. */
  source: 'env' | 'default' | 'added'
  exists: boolean
  connection: Connection
  /** Of the dsh that last ran here. */
  dshVersion?: string
  /** Why the home's patch file cannot be used; `doctor.check` has the details. */
  problem?: string
  profiles: DshProfile[]
  otherPlugins: OtherPlugin[]
}

export interface FileChange {
  /** Absolute. */
  path: string
  change: 'added' | 'changed' | 'removed'
  /** A unified diff with keys hidden; empty for the plugin's folder. */
  diff: string
}

export interface HomeChange {
  home: DshHome
  /** Empty when there was nothing to do. */
  changes: FileChange[]
}

export interface Uninstalled {
  disconnected: string[]
  purged: boolean
}

/** A dsh home's folder. Left out, it is the service's `DSH_HOME`, or else `~/.dsh`. */
export const homeInput = z.string().min(1).optional()

export const dshMethods = {
  /** The first is the home that calls use by default; it is listed even if it does not exist yet. */
  'dsh.homes': method<DshHome[]>()(z.object({})),
  'dsh.addHome': method<DshHome>()(z.object({ home: z.string().min(1) })),
  /** Stops watching a home that is not connected. Its files and its snapshots stay. */
  'dsh.forgetHome': method<null>()(z.object({ home: z.string().min(1) })),
  /** Exactly what `dsh.connect` would change. */
  'dsh.previewConnect': method<FileChange[]>()(z.object({ home: homeInput })),
  'dsh.connect': method<HomeChange>()(z.object({ home: homeInput })),
  /** Also switches on again the plugins that we switched off. */
  'dsh.disconnect': method<HomeChange>()(z.object({ home: homeInput })),
  /** With no `profile`, wherever the home has that plugin. */
  'dsh.switchPlugin': method<HomeChange>()(
    z.object({ home: homeInput, package: z.string().min(1), profile: z.string().optional(), enabled: z.boolean() }),
  ),
  /** Disconnects every home and turns autostart off. With `purge` the service then stops and deletes its data and keys. */
  'dsh.uninstall': method<Uninstalled>()(z.object({ purge: z.boolean().default(false) })),
}
