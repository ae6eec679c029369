// Changes several files as one job. A journal of paths and hashes lets the next start undo it or finish it.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { CompanionError, messageOf } from '../../shared/errors.ts'
import type { Draft, FileEdit } from './draft.ts'
import { errorCode, isLink, linkTarget, readState, sameBytes } from './files.ts'
import { assertWritable, replaceNow, stage, stagedName, swap, Swapper } from './replace-file.ts'

interface Journal {
  home: string
  steps: { file: string; target: string; before: string; remove: boolean }[]
}

type Step = FileEdit & { target: string }

const causes: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'the disk is read-only',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied, or another program has it open',
  EBUSY: 'another program has it open',
}

/** The journal has the first name while new content is being written, and the second once all of it is. */
function journalFiles(ownHome: string): { staging: string; swapping: string } {
  return { staging: path.join(ownHome, 'dsh-job.staging.json'), swapping: path.join(ownHome, 'dsh-job.json') }
}

/** Makes all edits or none. Fails with `conflict` when one of the files was saved by someone else meanwhile. */
export async function runJob(ownHome: string, draft: Draft): Promise<void> {
  const { staging, swapping } = journalFiles(ownHome)
  const steps = draft.edits.map((edit): Step => ({ ...edit, target: linkTarget(draft.path(edit.file)) }))
  const journal: Journal = {
    home: draft.home,
    steps: steps.map(({ file, target, before, after }) => ({ file, target, before: digest(before), remove: !after })),
  }
  const started: Step[] = []
  const swapper = new Swapper()
  let writing = staging
  try {
    writeFileSync(staging, JSON.stringify(journal), { mode: 0o600, flush: true })
    for (const { target, after, mode } of steps) {
      assertWritable((writing = target))
      if (after) stage(target, after, mode)
    }
    renameSync(staging, swapping)
    for (const step of steps) {
      if (!(await swapper.swapIfUnchanged((writing = step.target), step.before, step.after)))
        throw savedMeanwhile(writing)
      started.push(step)
    }
    const savedLate = await swapper.rescueLateSaves()
    if (savedLate) throw savedMeanwhile(savedLate)
  } catch (cause) {
    if (existsSync(swapping)) renameSync(swapping, staging)
    for (const { target, before, after, mode } of started.reverse()) {
      if (sameBytes(readState(target)?.bytes, after)) replaceNow(target, before, mode)
    }
    throw cause instanceof CompanionError ? cause : unwritable(writing, cause)
  } finally {
    swapper.close()
    tidy(journal)
    for (const file of [staging, swapping]) rmSync(file, { force: true })
  }
}

/** Deals with a job that a crash cut short. A file that was edited since keeps that edit. */
export function recoverJob(ownHome: string): void {
  const { staging, swapping } = journalFiles(ownHome)
  for (const file of [staging, swapping].filter((name) => existsSync(name))) {
    try {
      const journal = JSON.parse(readFileSync(file, 'utf8')) as Journal
      for (const { target, before, remove } of file === swapping ? journal.steps : []) {
        const pending = remove || existsSync(stagedName(target))
        if (pending && digest(readState(target)?.bytes) === before) swap(target, remove)
      }
      tidy(journal)
    } catch (error) {
      // A journal that was itself cut short comes before any other write.
      if (!(error instanceof SyntaxError)) throw error
    }
    rmSync(file)
  }
}

export function unwritable(file: string, cause: unknown): CompanionError {
  const why = causes[errorCode(cause)] ?? messageOf(cause)
  return new CompanionError('file_unwritable', `Could not write ${file}: ${why}. Nothing was changed.`, { cause })
}

function savedMeanwhile(file: string): CompanionError {
  return new CompanionError('conflict', `${file} was saved by another program just now. That edit is kept; try again.`)
}

function digest(bytes: Buffer | undefined): string {
  return bytes ? createHash('sha256').update(bytes).digest('hex') : ''
}

/** Removes what is left of the staging, and the folders that the job left empty. */
function tidy({ home, steps }: Journal): void {
  for (const { target } of steps) if (existsSync(stagedName(target))) rmSync(stagedName(target))
  for (const { file } of steps) {
    for (let folder = path.dirname(file); folder !== '.'; folder = path.dirname(folder)) {
      try {
        // On Windows, rmdir would take a junction away whatever lies behind it.
        if (isLink(path.join(home, folder))) break
        rmdirSync(path.join(home, folder))
      } catch (error) {
        if (errorCode(error) !== 'ENOENT') break
      }
    }
  }
}
