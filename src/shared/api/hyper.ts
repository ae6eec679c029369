import { z } from 'zod'
import { homeInput } from './dsh.ts'
import { sidecarRequestSchema, type SidecarEvent, type SidecarResult, type SlashResult } from './hyper-protocol.ts'
import { MAX_IMAGES_PER_CALL } from '../limits.ts'
import { imageIdSchema } from './images.ts'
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
  /** The snapshot taken first; none if there was nothing to change. */
  backup?: string
  /** The profile is made even if the program is not there yet. */
  program: ProgramCheck
}

/** `idle`: hyper has no turn left to run. `lost`: the sidecar is gone, and with it whatever it had queued. */
export type ConversationEvent = SidecarEvent | { type: 'ready' } | { type: 'idle' } | { type: 'lost'; message: string }

/** Each conversation has a sidecar of its own. `workspace` counts when that starts. */
const conversationSchema = z.object({
  // It names a file of hyper's and goes on its command line.
  conversation: z
    .string()
    .regex(/^\w[\w.-]{0,127}$/, 'use letters, digits, ".", "-" and "_"')
    .default('dsh-companion'),
  workspace: z.string().min(1).optional(),
})

const submissionSchema = conversationSchema.extend({
  method: z.enum(['turn.start', 'turn.queue', 'turn.steer', 'slash']),
  text: z.string(),
  images: z.array(imageIdSchema).max(MAX_IMAGES_PER_CALL).default([]),
})
export type Submission = z.infer<typeof submissionSchema>

const DSH_OWN_NAMES = ['web', 'headless', 'desktop', 'sdk', 'sdk-minimal', 'acp', 'node_modules']

const profileNameSchema = z
  .string()
  .regex(/^[a-z\d][\w-]{0,63}$/i, 'use letters, digits, "-" and "_", and start with a letter or digit')
  .refine((name) => !DSH_OWN_NAMES.includes(name.toLowerCase()), "that name is dsh's own")

/** Always routed. Whoever offers `hyper.install` must say that hyper runs shell commands without asking. */
export const hyperSetupMethods = {
  'hyper.status': method<HyperStatus>()(z.object({})),
  /** A profile of that name that is not ours is a `conflict`. */
  'hyper.install': method<HyperInstallation>()(
    z.object({
      profile: profileNameSchema.default('hyper'),
      command: z.string().trim().min(1).optional(),
      dshHome: homeInput,
    }),
  ),
}

/** Routed while a hyper profile is installed. */
export const hyperProfileMethods = {
  /** With no `profile`, every hyper profile goes. Conversations stay, in dsh and in hyper. */
  'hyper.uninstall': method<{ removed: HyperProfile[] }>()(
    z.object({ profile: profileNameSchema.optional(), dshHome: homeInput }),
  ),
  'hyper.check': method<ProgramCheck>()(z.object({})),
  /** Any method of the sidecar, with its events. A caller that leaves aborts the turn that it started. */
  'hyper.call': method<SidecarResult, SidecarEvent>()(conversationSchema.extend({ request: sidecarRequestSchema })),
  /** Streams a conversation until the caller leaves. Its sidecar stops when the last watcher has left. */
  'hyper.watch': method<null, ConversationEvent>()(conversationSchema),
  /** For a watcher: gives hyper's reply, or null as soon as the message has started a turn. */
  'hyper.submit': method<SlashResult | null>()(submissionSchema),
}

export const hyperMethods = { ...hyperSetupMethods, ...hyperProfileMethods }
