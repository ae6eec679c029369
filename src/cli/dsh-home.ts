import { homedir } from 'node:os'
import path from 'node:path'
import type { FileChange } from '../shared/api/dsh.ts'
import { CompanionError } from '../shared/errors.ts'

export interface HomeOption {
  dshHome?: string
}

export const homeFlag = ['--dsh-home <dir>', 'the dsh home (default: DSH_HOME, or ~/.dsh)'] as const

/** The home that dsh would use from this shell; the service may have been started from another. */
export function dshHomeOf({ dshHome }: HomeOption): string {
  // An unset shell variable would otherwise stand for the working folder.
  if (dshHome?.trim() === '') throw new CompanionError('invalid_request', 'No folder was given for the dsh home.')
  const folder = dshHome ?? (process.env.DSH_HOME?.trim() ? process.env.DSH_HOME : '~/.dsh')
  return path.resolve(folder.replace(/^~(?=$|[/\\])/, () => homedir()))
}

export function listChanges(changes: FileChange[]): string[] {
  return changes.map(({ change, path: file }) => `  ${change.padEnd(7)} ${file}`)
}

export function showDiffs(changes: FileChange[]): string {
  return changes.map(({ change, path: file, diff }) => diff.trimEnd() || `${change} ${file}`).join('\n\n')
}
