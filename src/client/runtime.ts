import { createRequire } from 'node:module'
import path from 'node:path'

/** The folder that holds `out/`. This file and every bundle lie two folders below it. */
export const appRoot: string = path.resolve(import.meta.dirname, '..', '..')

export function builtFile(...parts: string[]): string {
  return path.join(appRoot, 'out', ...parts)
}

/** The pinned Node that the service runs on, whichever one runs the caller. */
export function serviceNode(): string {
  const manifest = createRequire(import.meta.url).resolve('node/package.json')
  return path.join(path.dirname(manifest), 'bin', process.platform === 'win32' ? 'node.exe' : 'node')
}
