import { lstatSync, readFileSync, readlinkSync, statSync } from 'node:fs'
import path from 'node:path'
import { CompanionError, messageOf } from '../../shared/errors.ts'
import { realPath } from './layout.ts'

const MAX_FILE_BYTES = 20e6
const MAX_LINK_DEPTH = 40

export interface FileState {
  bytes: Buffer
  mode: number
}

export function errorCode(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? ''
}

/** Undefined when there is no such file. */
export function readState(file: string): FileState | undefined {
  try {
    const stats = statSync(file, { throwIfNoEntry: false })
    if (!stats) return undefined
    if (!stats.isFile()) throw new Error('it is not a file')
    if (stats.size > MAX_FILE_BYTES) throw new Error(`it is over the limit of ${MAX_FILE_BYTES / 1e6} MB`)
    return { bytes: readFileSync(file), mode: stats.mode & 0o777 }
  } catch (cause) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(cause))) return undefined
    const detail = messageOf(cause)
    throw new CompanionError('file_unreadable', `Could not read ${file}: ${detail}.`, {
      cause,
      details: { file, detail },
    })
  }
}

export function sameBytes(one: Buffer | undefined, other: Buffer | undefined): boolean {
  return one && other ? one.equals(other) : one === other
}

/** The file that a symlink stands for, even if that does not exist. */
export function linkTarget(file: string): string {
  let target = file
  for (let depth = 0; depth < MAX_LINK_DEPTH && isLink(target); depth++) {
    target = path.resolve(realPath(path.dirname(target)), readlinkSync(target))
  }
  return target
}

/** The same for every name of one file. */
export function placeOf(file: string): string {
  return realPath(linkTarget(file))
}

export function isLink(file: string): boolean {
  try {
    return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ?? false
  } catch {
    return false
  }
}

/** The text of a file saved as UTF-16, which Windows PowerShell writes and dsh cannot read. */
export function utf16Text(bytes: Buffer): string | undefined {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)]
  return encoding && new TextDecoder(encoding).decode(bytes)
}
