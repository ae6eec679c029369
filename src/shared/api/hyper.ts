import { z } from 'zod'
import { method } from './method.ts'

export interface HyperProfile {
  /** Started with `dsh --profile <name>`. */
  name: string
  dshHome: string
  folder: string
}

/** What came of starting the program and talking to it. */
export type ProgramCheck =
  | { state: 'ok'; command: string }
  /** `not_sidecar`: something else answers to the name, such as the terminal that is also called Hyper. */
  | { state: 'missing' | 'not_sidecar'; command: string; message: string }

export interface HyperStatus {
  /** Empty until `hyper.install`. While it is, no other hyper method is routed. */
  profiles: HyperProfile[]
  /** From the setting, `HYPER_BIN`, or just `hyper`. */
  command: string
  /** Sidecars that run now. */
  running: number
}

export interface HyperInstallation {
  profile: HyperProfile
  /** The snapshot taken first; none if the dsh home held nothing yet. */
  backup?: string
  /** The profile is made even if the program is not there yet. */
  program: ProgramCheck
}

const profileNameSchema = z
  .string()
  .regex(/^[a-z\d][\w-]{0,63}$/i, 'use letters, digits, "-" and "_", and start with a letter or digit')

/** Always routed. Whoever offers `hyper.install` must say that hyper runs shell commands without asking. */
export const hyperSetupMethods = {
  'hyper.status': method<HyperStatus>()(z.object({})),
  /** A profile of that name that is not ours is a `conflict`. */
  'hyper.install': method<HyperInstallation>()(
    z.object({
      profile: profileNameSchema.default('hyper'),
      command: z.string().trim().min(1).optional(),
      dshHome: z.string().min(1).optional(),
    }),
  ),
}

/** Routed while a hyper profile is installed. */
export const hyperProfileMethods = {
  /** With no `profile`, every hyper profile goes. Conversations stay, in dsh and in hyper. */
  'hyper.uninstall': method<{ removed: HyperProfile[] }>()(
    z.object({ profile: profileNameSchema.optional(), dshHome: z.string().min(1).optional() }),
  ),
  'hyper.check': method<ProgramCheck>()(z.object({})),
}

export const hyperMethods = { ...hyperSetupMethods, ...hyperProfileMethods }
