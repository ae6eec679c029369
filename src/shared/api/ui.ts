import { z } from 'zod'
import { pages, type Page } from '../desktop.ts'
import { method } from './method.ts'

export type Opened = { shown: 'desktop' } | { shown: 'browser' | 'link'; url: string }

export interface Autostart {
  enabled: boolean
  /** What starts at login, or would: the tray app once it has run on this machine, else the service alone. */
  starts: 'desktop' | 'service'
  /** The file or registry value that holds the entry. */
  entry: string
  /** False where nothing would run the entry, such as WSL without systemd. */
  supported: boolean
}

export interface CommandOnPath {
  /** False after an npm install, where npm has put the command on PATH. */
  offered: boolean
  installed: boolean
  /** The launcher, whose folder must be on PATH. */
  file: string
}

const pageSchema = z.object({ page: z.enum(pages).optional() })

export const uiMethods = {
  /** Opens the loopback port, and gives a link that works once. */
  'ui.link': method<{ url: string }>()(pageSchema),
  /** Shows the tray app's window if one runs. Otherwise gives a link, which `launch` also opens in the browser. */
  'ui.open': method<Opened>()(pageSchema.extend({ launch: z.boolean().default(true) })),
  /** Held by the tray app while it runs; each event asks it to show its window. `command`, all paths, starts that app. */
  'ui.attachDesktop': method<null, { page?: Page }>()(z.object({ command: z.array(z.string().min(1)).min(1) })),
  'system.autostart': method<Autostart>()(z.object({})),
  'system.setAutostart': method<Autostart>()(z.object({ enabled: z.boolean() })),
  'system.command': method<CommandOnPath>()(z.object({})),
  'system.setCommand': method<CommandOnPath>()(z.object({ installed: z.boolean() })),
}
