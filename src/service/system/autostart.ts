import { hash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import writeFileAtomic from 'write-file-atomic'
import { z } from 'zod'
import { hasDisplay } from '../../client/display.ts'
import { defaultHome } from '../../client/home.ts'
import { builtFile } from '../../client/runtime.ts'
import type { Autostart } from '../../shared/api/ui.ts'
import { HIDDEN_FLAG } from '../../shared/desktop.ts'
import { hasSystemd, loginItem, type LoginItem } from './login-item.ts'
import { changing } from './changing.ts'

const desktopFile = (home: string): string => path.join(home, 'desktop-app.json')

/** Each home has an entry of its own. */
function itemOf(home: string): LoginItem {
  return loginItem(home === defaultHome() ? 'dsh-companion' : `dsh-companion-${hash('sha256', home).slice(0, 8)}`)
}

/** How to start the tray app, if it has run here and is still installed. */
function desktopCommand(home: string): string[] | undefined {
  try {
    const command = z
      .array(z.string())
      .min(1)
      .parse(JSON.parse(readFileSync(desktopFile(home), 'utf8')))
    return command.every((file) => existsSync(file)) ? command : undefined
  } catch {
    return undefined // The tray app writes the file again when it next runs.
  }
}

export async function readAutostart(home: string): Promise<Autostart> {
  const item = itemOf(home)
  const starts = desktopCommand(home) ? 'desktop' : 'service'
  const supported = starts === 'desktop' || hasSystemd() || (hasDisplay() && !process.env.WSL_DISTRO_NAME)
  return { enabled: await item.isOn(), starts, entry: item.place(starts), supported }
}

/** One entry serves both front ends: it starts the tray app, which starts the service, or else the service alone. */
export async function setAutostart(home: string, enabled: boolean): Promise<Autostart> {
  const item = itemOf(home)
  const desktop = desktopCommand(home)
  const command = desktop ? [...desktop, HIDDEN_FLAG] : [process.execPath, builtFile('service', 'index.js')]
  if (home !== defaultHome()) command.push(`--home=${home}`)
  const starts = desktop ? 'desktop' : 'service'
  await changing(item.place(starts), () => (enabled ? item.turnOn(command, starts) : item.turnOff()))
  return readAutostart(home)
}

/** Keeps the login entry pointing at the tray app that last ran, also after it was moved or updated. */
export async function rememberDesktop(home: string, command: string[]): Promise<void> {
  if (isDeepStrictEqual(command, desktopCommand(home))) return
  await writeFileAtomic(desktopFile(home), JSON.stringify(command), { mode: 0o600 })
  if (await itemOf(home).isOn()) await setAutostart(home, true)
}
