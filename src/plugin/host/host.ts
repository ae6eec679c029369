import { Client } from '../../client/client.ts'
import type { PluginFeature, PluginReport, PluginSettings } from '../../shared/api/plugin.ts'
import { messageOf } from '../../shared/errors.ts'
import type { Context, Scope, Services, Undo } from './dsh.ts'
import { forProfile, lastPublishedSettings, type ProfileSettings } from './settings.ts'
import { findSurroundings, type Surroundings } from './surroundings.ts'

export interface Part<Needs extends keyof Services> {
  feature?: PluginFeature
  /** The dsh services without which the part stays off. */
  needs: Needs[]
  /** Whether the settings call for the part. By default it is on in every profile that is served. */
  wanted?: (settings: ProfileSettings) => boolean
  /** Hands each undo to `keep` as it goes, so that a start that fails halfway leaves nothing behind. */
  start: (scope: Scope<Needs>, keep: (undo: Undo) => void) => void
}

/** What the parts of the plugin share: the way to the service, the settings in force, and what is active. */
export class Host {
  readonly client: Client
  readonly surroundings: Surroundings
  readonly #ctx: Context
  readonly #since = Date.now()
  readonly #features = new Set<PluginFeature>()
  readonly #skippedTools = new Set<string>()
  readonly #switches = new Set<() => void>()
  #settings: ProfileSettings
  onReportChange: () => void = () => {}

  constructor(ctx: Context) {
    this.#ctx = ctx
    this.surroundings = findSurroundings(ctx)
    this.client = new Client('dsh', this.surroundings.home)
    this.#settings = forProfile(lastPublishedSettings(this.surroundings.home), this.surroundings.profile)
  }

  get settings(): ProfileSettings {
    return this.#settings
  }

  get report(): PluginReport {
    const { dshHome, profile, dshVersion, build } = this.surroundings
    return {
      dshHome,
      profile,
      dshVersion,
      build,
      pid: process.pid,
      since: this.#since,
      features: [...this.#features].sort(),
      skippedTools: [...this.#skippedTools].sort(),
    }
  }

  adopt(settings: PluginSettings): void {
    this.#settings = forProfile(settings, this.surroundings.profile)
    for (const flip of this.#switches) flip()
  }

  setActive(feature: PluginFeature, active: boolean): void {
    this.#note(this.#features, feature, active)
  }

  setSkipped(tool: string, skipped: boolean): void {
    this.#note(this.#skippedTools, tool, skipped)
  }

  warn(what: string, error: unknown): void {
    this.#ctx.logger?.warn(`dsh-companion: ${what}: ${messageOf(error)}`)
  }

  /** Keeps a part on while dsh has what it needs and the settings want it. A part that fails turns off alone. */
  run<Needs extends keyof Services>({ feature, needs, wanted = ({ served }) => served, start }: Part<Needs>): void {
    this.#ctx.inject(needs, (scope) => {
      let undos: Undo[] | undefined
      const turnOff = (): void => {
        for (const undo of undos?.reverse() ?? []) undo()
        undos = undefined
        if (feature) this.setActive(feature, false)
      }
      const flip = (): void => {
        if (!wanted(this.#settings)) return turnOff()
        if (undos) return
        const kept: Undo[] = (undos = [])
        try {
          start(scope, (undo) => kept.push(undo))
          if (feature) this.setActive(feature, true)
        } catch (error) {
          this.warn(`${feature ?? needs.join()} is off`, error)
          turnOff()
        }
      }
      scope.effect(() => {
        this.#switches.add(flip)
        return () => {
          this.#switches.delete(flip)
          turnOff()
        }
      })
      flip()
    })
  }

  #note<Item>(set: Set<Item>, item: Item, present: boolean): void {
    if (set.has(item) === present) return
    if (present) set.add(item)
    else set.delete(item)
    this.onReportChange()
  }
}
