import { readFile, realpath, stat } from 'node:fs/promises'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { CompanionError } from '../shared/errors.ts'
import { assertImageSize } from '../shared/limits.ts'

/** Reads a file that a model named, if it lies inside one of `folders` once symlinks are resolved. */
export async function readAllowedFile(reference: string, folders: string[]): Promise<{ name: string; data: Buffer }> {
  const asked = path.resolve(folders[0] ?? '', reference.startsWith('file:') ? fileURLToPath(reference) : reference)
  const realFolders = await Promise.all(folders.map((folder) => realpath(folder).catch(() => folder)))
  const outside = new CompanionError(
    'forbidden',
    `${reference} is outside the folders that this server may read (${folders.join(', ') || 'none'}). The user can add one with --allow-dir.`,
  )
  // A path that reads as outside may still lead in, as /tmp does to /private/tmp on macOS.
  const readsAsOutside = !isInside(asked, [...folders, ...realFolders])
  // On Windows, merely resolving a network path contacts its host.
  if (readsAsOutside && asked.startsWith('\\\\')) throw outside
  const real = await realpath(asked).catch((cause: unknown) => {
    if (readsAsOutside) throw outside
    throw new CompanionError('file_unreadable', `Cannot read ${reference}: there is no such file.`, { cause })
  })
  if (!isInside(real, realFolders)) throw outside

  const stats = await stat(real)
  if (!stats.isFile()) throw new CompanionError('file_unreadable', `Cannot read ${reference}: it is not a file.`)
  assertImageSize(stats.size, reference)
  return { name: path.basename(asked), data: await readFile(real) }
}

function isInside(file: string, folders: string[]): boolean {
  return folders.some((folder) => {
    const relative = path.relative(folder, file)
    return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative)
  })
}
