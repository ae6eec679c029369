// Puts the desktop app's own CLI on PATH, with no need for administrator rights.
import { accessSync, constants, existsSync, lstatSync, readFileSync } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import path from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { appRoot, builtFile } from '../../client/runtime.ts'
import type { CommandOnPath } from '../../shared/api/ui.ts'
import { CompanionError } from '../../shared/errors.ts'
import { changing } from './changing.ts'

const MARK = 'Made by the dsh-companion desktop app.'
const localAppData = (): string => process.env.LOCALAPPDATA ?? path.join(homedir(), 'AppData', 'Local')

/** An AppImage's files exist only while it runs. */
const isInstalledApp = (): boolean => /[\\/]resources[\\/]app$/i.test(appRoot) && !process.env.APPIMAGE

function launcherFile(): string {
  if (process.platform === 'win32') return path.join(localAppData(), 'Microsoft', 'WindowsApps', 'dsh-companion.cmd')
  const shared = process.platform === 'darwin' ? ['/opt/homebrew/bin', '/usr/local/bin'].find(isWritable) : undefined
  return path.join(shared ?? path.join(homedir(), '.local', 'bin'), 'dsh-companion')
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK)
    return true
  } catch {
    return false
  }
}

function shellScript(command: string[]): string {
  const words = command.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`)
  return `#!/bin/sh\n# ${MARK}\nexec ${words.join(' ')} "$@"\n`
}

function batchFile(command: string[]): string {
  // cmd reads the file in the console's code page, so a Chinese user name stays out of it where it can.
  const base = localAppData()
  const literal = (text: string): string => text.replaceAll('%', '%%')
  const line = command
    .map((word) => `"${word.startsWith(base) ? `%LOCALAPPDATA%${literal(word.slice(base.length))}` : literal(word)}"`)
    .join(' ')
  const codePage = /\P{ASCII}/u.test(line) ? ['@chcp 65001 >nul'] : []
  return [`@rem ${MARK}`, ...codePage, `@${line} %*`, ''].join('\r\n')
}

export function readLauncher(): CommandOnPath {
  const file = launcherFile()
  const installed = existsSync(file) && lstatSync(file).isFile() && readFileSync(file, 'utf8').includes(MARK)
  return { offered: isInstalledApp(), installed, file }
}

export async function setLauncher(wanted: boolean): Promise<CommandOnPath> {
  const { offered, installed, file } = readLauncher()
  if (wanted) {
    if (!offered) throw new CompanionError('invalid_request', 'Only an installed desktop app can add the command.')
    if (!installed && existsSync(file)) {
      throw new CompanionError('conflict', `${file} exists and was not made by this app, so it was left alone.`)
    }
    const command = [process.execPath, builtFile('cli', 'index.js')]
    await changing(file, async () => {
      await mkdir(path.dirname(file), { recursive: true })
      await writeFileAtomic(file, process.platform === 'win32' ? batchFile(command) : shellScript(command), {
        mode: 0o755,
      })
    })
  } else if (installed) {
    await changing(file, () => rm(file))
  }
  return readLauncher()
}
