import { z } from 'zod'
import { modes } from '../plugin.ts'

export const modeSchema = z.enum(modes)

export const dshSettings = {
  dsh: z
    .object({
      mode: modeSchema.default('describe'),
      /** Describe images even for models that see. */
      alwaysDescribe: z.boolean().default(false),
      /** Whether a model sees, by `provider/model`, where dsh's own answer is wrong. */
      modelSees: z.record(z.string(), z.boolean()).default({}),
      /** A vision model registered in dsh, for route mode and the child agent. With none, our providers serve. */
      visionModel: z.object({ provider: z.string().min(1), model: z.string().min(1) }).optional(),
      /** The tools hand images to a child agent first. */
      childAgent: z.boolean().default(false),
      webSearch: z.enum(['fallback', 'always', 'off']).default('fallback'),
      /** Uploads a draft's image before Send. */
      readOnPaste: z.boolean().default(false),
      /** Choices for one profile, by the path of its folder. `served: false` opts it out. */
      profiles: z
        .record(z.string(), z.object({ served: z.boolean().default(true), mode: modeSchema.optional() }))
        .default({}),
    })
    .prefault({}),
}
