import { readFileSync } from 'node:fs'
import { CompanionError, messageOf } from '../../shared/errors.ts'
import { SETTINGS_VERSION, settingsSchema, type Settings } from '../../shared/settings/index.ts'
import { valueAt } from '../../shared/value-at.ts'
import { validate } from '../core/validate.ts'

/** Empty when there is no file. */
interface SettingsFile {
  settings?: Settings
  /** The dotted names that are no setting. */
  unknown?: string[]
  /** Why there are no `settings`. */
  mistake?: string
  /** With `mistake`. */
  asksForLocalOnly?: boolean
}

/** Throws for a file that must be left as it is: one that cannot be opened, or is from a newer version. */
export function readSettingsFile(file: string): SettingsFile {
  let bytes: Buffer
  try {
    bytes = readFileSync(file)
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return {}
    throw new CompanionError('file_unreadable', `Could not read ${file}: ${messageOf(cause)}`, { cause })
  }
  try {
    const stored: unknown = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes))
    if (!(Number(valueAt(stored, ['version'])) > SETTINGS_VERSION)) {
      const settings = validate(settingsSchema, stored)
      return { settings, unknown: namesBesides(stored, toStored(settings)) }
    }
  } catch (error) {
    // The parser quotes the text around a mistake, and people paste keys into settings files.
    const mistake = messageOf(error).replace(/, (\.\.\.)?".*"(\.\.\.)? is not valid JSON$/s, ' in JSON')
    return { mistake, asksForLocalOnly: /localOnly\W+true/i.test(bytes.toString()) }
  }
  throw new CompanionError('data_too_new', `${file} is from a newer dsh-companion. Update the app to use it.`)
}

export function toStored(settings: Settings): Record<string, unknown> {
  return JSON.parse(JSON.stringify({ version: SETTINGS_VERSION, ...settings })) as Record<string, unknown>
}

/** The schema drops what it does not know, which is how a misspelt name shows. */
export function namesBesides(given: unknown, known: unknown): string[] {
  if (typeof given !== 'object' || given === null) return []
  return Object.entries(given).flatMap(([name, value]) => {
    const kept = valueAt(known, [name])
    return kept === undefined && value !== undefined
      ? name
      : namesBesides(value, kept).map((inner) => `${name}.${inner}`)
  })
}
