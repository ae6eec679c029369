import { z } from 'zod'

export const homeSettings = {
  /** dsh homes that the user added or connected. `DSH_HOME` and `~/.dsh` are found without being listed. */
  dshHomes: z.array(z.string().min(1)).default([]),
  backups: z
    .object({
      /** How long dsh has to stay up before its snapshot counts as good. */
      goodAfterSeconds: z.number().min(0).max(3600).default(20),
    })
    .prefault({}),
}
