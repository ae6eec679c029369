import { readFileSync } from 'node:fs'
import path from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import type { PluginSettings } from '../../shared/api/plugin.ts'
import { PLUGIN_SETTINGS_FILE } from '../../shared/plugin.ts'
import type { Core } from '../core/index.ts'

type Follower = (settings: PluginSettings) => void

/**
 * The plugin's view of the settings. Running plugins follow it; a copy on disk lets dsh boot with the user's
 * choices at once, and keep them while the service is stopped.
 */
export class PublishedSettings {
  readonly #core: Core
  readonly #derive: () => PluginSettings
  readonly #file: string
  readonly #followers = new Set<Follower>()
  #published = ''

  constructor(core: Core, derive: () => PluginSettings) {
    this.#core = core
    this.#derive = derive
    this.#file = path.join(core.home, PLUGIN_SETTINGS_FILE)
    try {
      this.#published = readFileSync(this.#file, 'utf8')
    } catch {
      // The first start in this home.
    }
    this.#publish()
    core.events.subscribe((event) => {
      if (event.type === 'changed' && (event.topic === 'settings' || event.topic === 'providers')) this.#publish()
    })
  }

  /** Calls `follower` now and at each change. Returns the undo. */
  follow(follower: Follower): () => void {
    this.#followers.add(follower)
    follower(this.#derive())
    return () => void this.#followers.delete(follower)
  }

  #publish(): void {
    const settings = this.#derive()
    const text = JSON.stringify(settings)
    if (text === this.#published) return
    this.#published = text
    for (const follower of this.#followers) follower(settings)
    try {
      writeFileAtomic.sync(this.#file, text, { mode: 0o600, fsync: false })
    } catch (error) {
      this.#core.log.warn({ err: error }, "could not save the plugin's settings")
    }
  }
}
