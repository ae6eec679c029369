import { z } from 'zod'
import { hyperThemes } from '../hyper.ts'

export const hyperSettings = {
  hyper: z
    .object({
      /** The program. Empty means `HYPER_BIN`, then `hyper` on PATH. */
      command: z.string().default(''),
      /** hyper's model cannot see, so it gets our reading of each image. */
      textOnly: z.boolean().default(false),
      /** A sidecar with nothing to do for this long is stopped; the next message starts it again. */
      idleSeconds: z.number().min(0.1).max(86_400).default(600),
      /** How long hyper may take over a call that it should answer at once. */
      answerSeconds: z.number().min(0.1).max(600).default(60),
      theme: z.enum(hyperThemes).default('hyper-ink'),
      /** Kept by `hyper install` and `hyper uninstall`. */
      profiles: z.array(z.object({ name: z.string(), dshHome: z.string() })).default([]),
    })
    .prefault({}),
}
