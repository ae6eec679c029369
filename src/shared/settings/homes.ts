import { z } from 'zod'

export const homeSettings = {
  /** dsh homes that the user added or connected. `DSH_HOME` and `~/.dsh` are found without being listed. */
  dshHomes: z.array(z.string().min(1)).default([]),
}
