import { z } from 'zod'

export const setupSettings = {
  /** Full paths, for programs that are not found on PATH. */
  mmx: z.object({ program: z.string().default(''), npm: z.string().default('') }).prefault({}),
}
