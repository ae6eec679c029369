import { z } from 'zod'

export const windowSettings = {
  window: z
    .object({
      theme: z.enum(['system', 'light', 'dark']).default('system'),
      /** A dropped image is shown first, so that parts can be blacked out before it is stored or uploaded. */
      reviewBeforeSending: z.boolean().default(false),
      /** Where the setup wizard resumes. */
      wizardStep: z.enum(['welcome', 'provider', 'connect', 'try', 'done']).default('welcome'),
    })
    .prefault({}),
}
