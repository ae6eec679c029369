import { homedir } from 'node:os'
import path from 'node:path'
import { z } from 'zod'
import { readForeignFile } from '../setup/foreign-file.ts'

const configSchema = z.object({
  api_key: z.string().optional().catch(undefined),
  region: z.string().optional().catch(undefined),
  base_url: z.string().optional().catch(undefined),
  oauth: z.object({ region: z.string().optional() }).optional().catch(undefined),
})

export type MmxConfig = z.infer<typeof configSchema>

export function mmxConfigFile(): string {
  return path.join(process.env.MMX_CONFIG_DIR || path.join(homedir(), '.mmx'), 'config.json')
}

/** mmx's own settings, which we only ever read. */
export function readMmxConfig(): Promise<MmxConfig> {
  return readForeignFile(mmxConfigFile(), configSchema)
}
