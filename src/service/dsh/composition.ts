// Works out the rows that a profile starts with, as dsh does: its bundles, then its patch file, then the home's.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { CompanionError } from '../../shared/errors.ts'
import type { Draft } from './draft.ts'
import { readState } from './files.ts'
import { MANIFEST_FILE, PATCH_FILE, profileFile, profileFolder, profileNames, realPath } from './layout.ts'
import { isEntry, parseManifest, parsePatch, type Entry, type Manifest } from './parse.ts'
import type { Place } from './patch-text.ts'

export interface Layer {
  /** Relative to the home for the user's own files; a bundle's is absolute. */
  file: string
  bundle?: string
  entries: Entry[]
}

export interface Origin {
  layer: Layer
  place: Place
}

export interface Row extends Origin {
  id?: string | number
  /** The package or file that it loads. */
  name: string
  /** Its fields after every patch. */
  options: Entry
  /** The entry that set its config last. */
  configFrom: Origin
  group?: Row
}

export interface Composition {
  profile: string
  layers: Layer[]
  rows: Row[]
  missingBundles: string[]
  /** Files that could not be used, and count as empty. */
  errors: CompanionError[]
}

export function isOwnedByDsh(name: string): boolean {
  return name.startsWith('@deepseek-ai/')
}

/** Undefined for a row that names a file or a built-in. */
export function packageOf(name: string): string | undefined {
  return /^(@[^/]+\/)?[\w][\w.-]*(?=\/|$)/.exec(name)?.[0]
}

/** A `!!js` condition counts as enabled, since only dsh can tell. */
export function isEnabled(row: Row): boolean {
  const { disabled } = row.options
  return (!disabled || typeof disabled === 'object') && (!row.group || isEnabled(row.group))
}

export function applyLayers(layers: Layer[]): Row[] {
  const rows: Row[] = []
  const byId = new Map<unknown, Row>()
  const insert = (list: unknown, layer: Layer, listPlace: Place, group?: Row): void => {
    for (const [index, options] of Array.isArray(list) ? list.entries() : []) {
      if (!isEntry(options)) continue
      const place = [...listPlace, index]
      const id = typeof options.id === 'string' || typeof options.id === 'number' ? options.id : undefined
      const name = typeof options.name === 'string' ? options.name : ''
      const row: Row = { id, name, options, layer, place, configFrom: { layer, place }, group }
      rows.push(row)
      if (id) byId.set(id, row)
      if (options.group) insert(options.config, layer, [...place, 'config'], row)
    }
  }
  for (const layer of layers) {
    for (const [index, { id, name, insert: inserted, ...overrides }] of layer.entries.entries()) {
      const target = byId.get(id)
      if (inserted) {
        if (!id || target?.options.group) insert(inserted, layer, [index, 'insert'], target)
      } else if (target && (!name || name === target.name)) {
        target.options = { ...target.options, ...overrides }
        if ('config' in overrides) target.configFrom = { layer, place: [index] }
      }
    }
  }
  return rows
}

/** Reads the profiles of one home, and what they share only once. Make a new one after editing the draft. */
export class Composer {
  readonly draft: Draft
  /** Of the home's own patch file. */
  readonly homeErrors: CompanionError[] = []
  readonly homeLayer: Layer
  readonly #bundles = new Map<string, Layer | undefined>()
  readonly #folders = new Map<string, string | undefined>()
  #all?: Composition[]

  constructor(draft: Draft) {
    this.draft = draft
    this.homeLayer = this.#userLayer(PATCH_FILE, this.homeErrors)
  }

  get all(): Composition[] {
    return (this.#all ??= profileNames(this.draft.home)
      .filter((name) =>
        [MANIFEST_FILE, PATCH_FILE].some((file) => existsSync(this.draft.path(profileFile(name, file)))),
      )
      .map((name) => this.compose(name)))
  }

  /** The dsh that last ran in this home. */
  get dshVersion(): string | undefined {
    return this.manifestIn(this.#dshFolder)?.version
  }

  /** Whether that dsh is known to be 0.1.0 or older. */
  get isFirstRelease(): boolean {
    return /^0\.(0\.|1\.0(-|$))/.test(this.dshVersion ?? '')
  }

  /** Where Node would find a package from a profile; dsh's own packages may lie only beside dsh. */
  packageFolder(profile: string, name: string): string | undefined {
    const found = this.#findUp(profileFolder(this.draft.home, profile), name)
    return found ?? (this.#dshFolder && isOwnedByDsh(name) ? this.#findUp(this.#dshFolder, name) : undefined)
  }

  manifestIn(folder: string | undefined): Manifest | undefined {
    const file = folder && path.join(folder, MANIFEST_FILE)
    return file ? collecting([], () => parseManifest(readState(file)?.bytes ?? Buffer.alloc(0), file)) : undefined
  }

  get #dshFolder(): string | undefined {
    return this.#findUp(this.draft.path('profiles'), '@deepseek-ai/dsh')
  }

  #findUp(from: string, name: string): string | undefined {
    const folder = path.join(from, 'node_modules', name)
    if (!this.#folders.has(folder)) {
      const above = (): string | undefined =>
        path.dirname(from) === from ? undefined : this.#findUp(path.dirname(from), name)
      this.#folders.set(folder, existsSync(folder) ? realPath(folder) : above())
    }
    return this.#folders.get(folder)
  }

  compose(profile: string): Composition {
    const errors: CompanionError[] = []
    const manifest = this.#parsed(profileFile(profile, MANIFEST_FILE), parseManifest, errors)
    const layers: Layer[] = []
    const missingBundles: string[] = []
    for (const name of manifest?.dsh?.profile?.bundles ?? []) {
      const layer = this.#bundleLayer(name, this.packageFolder(profile, name), errors)
      if (layer) layers.push(layer)
      // dsh finds its own beside itself, wherever that is.
      else if (!isOwnedByDsh(name)) missingBundles.push(name)
    }
    layers.push(this.#userLayer(profileFile(profile, PATCH_FILE), errors), this.homeLayer)
    return { profile, layers, rows: applyLayers(layers), missingBundles, errors }
  }

  #bundleLayer(bundle: string, folder: string | undefined, errors: CompanionError[]): Layer | undefined {
    if (!folder) return undefined
    if (!this.#bundles.has(folder)) {
      const declared = this.manifestIn(folder)?.dsh?.bundle?.patch
      const file = typeof declared === 'string' ? path.join(folder, declared) : undefined
      const bytes = file && collecting(errors, () => readState(file)?.bytes)
      const layer = bytes
        ? { file, bundle, entries: collecting(errors, () => parsePatch(bytes, file)) ?? [] }
        : undefined
      this.#bundles.set(folder, layer)
    }
    return this.#bundles.get(folder)
  }

  #userLayer(file: string, errors: CompanionError[]): Layer {
    return { file, entries: this.#parsed(file, parsePatch, errors) ?? [] }
  }

  #parsed<Value>(
    file: string,
    parse: (bytes: Buffer, file: string) => Value,
    errors: CompanionError[],
  ): Value | undefined {
    return collecting(errors, () => {
      const bytes = this.draft.read(file)
      return bytes && parse(bytes, this.draft.path(file))
    })
  }
}

/** Notes an expected failure in `errors` and goes on. */
export function collecting<Value>(errors: CompanionError[], read: () => Value): Value | undefined {
  try {
    return read()
  } catch (error) {
    if (!(error instanceof CompanionError)) throw error
    errors.push(error)
    return undefined
  }
}
