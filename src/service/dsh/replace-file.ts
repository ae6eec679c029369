// The two halves of replacing one file: write the new content beside it, then swap it in.
import * as fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { errorCode, readState, sameBytes } from './files.ts'

/** How long a program that opened the old file just before the swap gets to finish its save. */
const LATE_SAVE_MS = 40
const WINDOWS_ATTEMPTS = 10

export function stagedName(target: string): string {
  return path.join(path.dirname(target), `.${path.basename(target)}.dsh-companion-new`)
}

/** A rename would replace a read-only file without complaint, so that is asked first. */
export function assertWritable(target: string): void {
  const stats = fs.statSync(target, { throwIfNoEntry: false })
  if (!stats) return
  if ((stats.mode & 0o222) === 0) throw new Error('the file is read-only')
  fs.accessSync(target, fs.constants.W_OK)
}

export function stage(target: string, bytes: Buffer, mode: number | undefined): void {
  const staged = stagedName(target)
  fs.mkdirSync(path.dirname(target), { recursive: true })
  fs.rmSync(staged, { force: true })
  fs.writeFileSync(staged, bytes, { flag: 'wx', mode: mode ?? 0o666, flush: true })
  if (mode !== undefined) fs.chmodSync(staged, mode)
  // Run by root, we would otherwise take the file from its owner.
  const owner = process.getuid?.() === 0 ? fs.statSync(target, { throwIfNoEntry: false }) : undefined
  if (owner) fs.chownSync(staged, owner.uid, owner.gid)
}

export function swap(target: string, remove: boolean): void {
  if (remove) fs.rmSync(target, { force: true })
  else fs.renameSync(stagedName(target), target)
}

/** Puts `bytes` in place at once; undefined removes the file. */
export function replaceNow(target: string, bytes: Buffer | undefined, mode: number | undefined): void {
  if (bytes) stage(target, bytes, mode)
  swap(target, !bytes)
}

/** Swaps the files of one job, and watches for saves by others that cross with it. */
export class Swapper {
  readonly #replaced: { target: string; old: number; before: Buffer; after: Buffer | undefined }[] = []

  /** False when the file no longer holds `before`; it is then left alone. */
  async swapIfUnchanged(target: string, before: Buffer | undefined, after: Buffer | undefined): Promise<boolean> {
    if (!before || process.platform === 'win32') return swapWhenFree(target, before, !after)
    if (!fs.existsSync(target)) return false
    // The old file is held open, since a save that began before the swap still lands in it.
    const old = fs.openSync(target, 'r')
    this.#replaced.push({ target, old, before, after })
    if (!readWhole(old).equals(before) || fs.fstatSync(old).ino !== fs.statSync(target).ino) return false
    swap(target, !after)
    return true
  }

  /** Puts back every save that landed in an old file, and names one such file. */
  async rescueLateSaves(): Promise<string | undefined> {
    if (this.#replaced.length > 0) await sleep(LATE_SAVE_MS)
    const saved = this.#replaced.filter(({ old, before }) => !readWhole(old).equals(before))
    for (const { target, old, after } of saved) {
      if (sameBytes(readState(target)?.bytes, after)) replaceNow(target, readWhole(old), fs.fstatSync(old).mode & 0o777)
    }
    return saved[0]?.target
  }

  close(): void {
    for (const { old } of this.#replaced.splice(0)) fs.closeSync(old)
  }
}

/** Windows refuses the swap while an editor or a virus scanner has the file open. */
async function swapWhenFree(target: string, before: Buffer | undefined, remove: boolean): Promise<boolean> {
  for (let attempt = 1; ; attempt++) {
    if (!sameBytes(readState(target)?.bytes, before)) return false
    try {
      swap(target, remove)
      return true
    } catch (error) {
      if (attempt === WINDOWS_ATTEMPTS || !['EPERM', 'EBUSY', 'EACCES'].includes(errorCode(error))) throw error
      await sleep(attempt * 20)
    }
  }
}

function readWhole(descriptor: number): Buffer {
  const bytes = Buffer.alloc(fs.fstatSync(descriptor).size)
  return bytes.subarray(0, fs.readSync(descriptor, bytes, 0, bytes.length, 0))
}
