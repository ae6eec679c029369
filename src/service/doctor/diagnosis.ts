import type { Finding, FindingCode } from '../../shared/api/doctor.ts'
import type { CompanionError } from '../../shared/errors.ts'
import type { Origin } from '../dsh/composition.ts'
import type { Draft } from '../dsh/draft.ts'
import { profileOf } from '../dsh/layout.ts'
import { PatchText } from '../dsh/patch-text.ts'

/** A finding, with the edit that cures it. The edit holds for the draft on which the finding was made. */
export interface Diagnosis extends Finding {
  apply?: () => void
}

type Details = Pick<Diagnosis, 'cause' | 'fix'> & Partial<Diagnosis>

/** A fault that is the user's to cure, unless `details` says otherwise. `subject` tells it from others of its code. */
export function diagnosis(code: FindingCode, subject: string, details: Details): Diagnosis {
  return {
    id: [code, subject].filter(Boolean).join(':'),
    code,
    params: {},
    severity: 'fault',
    stopsDsh: false,
    repair: details.apply ? 'safe' : 'manual',
    ...details,
  }
}

/** For a file that could not be read or parsed. */
export function unusableFile({ code, message, details }: CompanionError, profile?: string): Diagnosis {
  const params = details as Finding['params']
  const unreadable = code === 'file_unreadable'
  return diagnosis(unreadable ? 'file_unreadable' : 'file_unparsable', String(params.file), {
    params,
    profile,
    stopsDsh: true,
    cause: message,
    fix: unreadable ? 'Make it a file that your user can read.' : `Correct line ${params.line}, or the one before it.`,
  })
}

/** Where an entry stands, and the profile that it concerns; none, for an entry of the home's. */
export function locate(
  draft: Draft,
  { layer, place }: Origin,
  profile: string,
): { file: string; line: number; profile?: string; where: string } {
  if (layer.bundle) return { file: layer.file, line: 1, profile, where: `the bundle ${layer.bundle}` }
  const [file, line] = [draft.path(layer.file), new PatchText(draft.read(layer.file)!).line(place)]
  return { file, line, profile: profileOf(layer.file), where: `${file}, line ${line}` }
}
