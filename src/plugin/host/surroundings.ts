import { readFileSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { companionHome } from '../../client/home.ts'
import type { PluginReport } from '../../shared/api/plugin.ts'
import type { Context } from './dsh.ts'

export interface Surroundings extends Pick<PluginReport, 'dshHome' | 'profile' | 'dshVersion' | 'build'> {
  /** The home of the service that this plugin calls. */
  home: string
}

/** Undefined for a file that is absent or damaged. */
export function readJson<Shape>(file: string): Partial<Shape> | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Partial<Shape>
  } catch {
    return undefined
  }
}

// Read as the module loads: the folder may later hold a newer build than the code that runs.
const build = readJson<{ build: string }>(path.join(import.meta.dirname, 'package.json'))?.build ?? ''

export function findSurroundings(ctx: Context): Surroundings {
  // `connect` leaves this file; a copy that came through `dsh plugin add` has none.
  const connected = readJson<{ home: string; dshHome: string }>(path.join(import.meta.dirname, 'companion.json'))
  const profile = ctx.baseUrl ? path.resolve(fileURLToPath(ctx.baseUrl)) : ''
  const dshHome = ctx.get('dshHomePath')?.() ?? path.resolve(profile, '..', '..')
  // The service knows a home by the name under which it was connected, which may be another way to the same folder.
  const knownAs = connected?.dshHome && isSameFolder(connected.dshHome, dshHome) ? connected.dshHome : dshHome
  return {
    home: connected?.home ?? companionHome(),
    dshHome: knownAs,
    profile: path.join(knownAs, path.relative(dshHome, profile)),
    dshVersion: findDshVersion(profile),
    build,
  }
}

function isSameFolder(one: string, other: string): boolean {
  try {
    return realpathSync.native(one) === realpathSync.native(other)
  } catch {
    return false
  }
}

function findDshVersion(profile: string): string | undefined {
  const folders = createRequire(path.resolve(profile, 'package.json')).resolve.paths('@deepseek-ai/dsh') ?? []
  for (const folder of folders) {
    const manifest = readJson<{ version: string }>(path.join(folder, '@deepseek-ai', 'dsh', 'package.json'))
    if (manifest) return manifest.version
  }
  return undefined
}
