import { existsSync } from 'node:fs'
import { mkdir, rm, symlink } from 'node:fs/promises'
import { homedir } from 'node:os'
import path from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import type { Autostart } from '../../shared/api/ui.ts'
import { CompanionError } from '../../shared/errors.ts'
import { desktopEntry, launchAgent, systemdUnit, windowsCommandLine } from './login-files.ts'

type Starts = Autostart['starts']

/** One system's way to run a command at login. */
export interface LoginItem {
  place(starts: Starts): string
  isOn(): boolean | Promise<boolean>
  turnOn(command: string[], starts: Starts): Promise<void>
  turnOff(): Promise<unknown>
}

export const hasSystemd = (): boolean => existsSync('/run/systemd/system')

export function loginItem(name: string): LoginItem {
  if (process.platform === 'win32') return windowsItem(name)
  if (process.platform === 'darwin') return macItem(name)
  return linuxItem(name, process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config'), hasSystemd())
}

async function write(file: string, text: string): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true })
  await writeFileAtomic(file, text, { mode: 0o644 })
}

const remove = (...files: string[]): Promise<unknown> => Promise.all(files.map((file) => rm(file, { force: true })))

/** A desktop session reads autostart files; systemd also covers SSH and WSL logins. */
export function linuxItem(name: string, config: string, systemd: boolean): LoginItem {
  const entry = path.join(config, 'autostart', `${name}.desktop`)
  const unit = path.join(config, 'systemd', 'user', `${name}.service`)
  const wanted = path.join(path.dirname(unit), 'default.target.wants', path.basename(unit))
  const place = (starts: Starts): string => (starts === 'service' && systemd ? unit : entry)
  return {
    place,
    isOn: () => existsSync(entry) || existsSync(wanted),
    async turnOn(command, starts) {
      if (place(starts) === entry) {
        await write(entry, desktopEntry(command))
        await remove(wanted, unit)
        return
      }
      await write(unit, systemdUnit(command))
      // The link that "systemctl --user enable" makes; made here, it needs no running user manager.
      await mkdir(path.dirname(wanted), { recursive: true })
      await remove(wanted, entry)
      await symlink(unit, wanted)
    },
    turnOff: () => remove(entry, wanted, unit),
  }
}

function macItem(name: string): LoginItem {
  const label = `app.${name}.login`
  const file = path.join(homedir(), 'Library', 'LaunchAgents', `${label}.plist`)
  return {
    place: () => file,
    isOn: () => existsSync(file),
    turnOn: (command) => write(file, launchAgent(label, command)),
    turnOff: () => remove(file),
  }
}

const RUN_KEY = String.raw`HKCU\Software\Microsoft\Windows\CurrentVersion\Run`
const MAX_RUN_COMMAND = 260

function windowsItem(name: string): LoginItem {
  const system32 = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32')
  const reg = async (verb: string, args: string[], reject = true): Promise<boolean> => {
    const { execa } = await import('execa')
    return !(await execa(path.join(system32, 'reg.exe'), [verb, RUN_KEY, '/v', name, ...args], { reject })).failed
  }
  const isOn = (): Promise<boolean> => reg('query', [], false)
  return {
    place: () => `${RUN_KEY}\\${name}`,
    isOn,
    async turnOn(command, starts) {
      // Node is a console program: started directly, it would keep a black window open.
      const line = windowsCommandLine(starts === 'service' ? ['conhost.exe', '--headless', ...command] : command)
      if (line.length > MAX_RUN_COMMAND) {
        throw new CompanionError(
          'invalid_request',
          `Windows runs no login command over ${MAX_RUN_COMMAND} characters. Install the app in a shorter folder.`,
        )
      }
      await reg('add', ['/t', 'REG_SZ', '/d', line, '/f'])
    },
    turnOff: async () => (await isOn()) && reg('delete', ['/f']),
  }
}
