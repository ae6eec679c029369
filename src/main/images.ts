import { readFile, stat } from 'node:fs/promises'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Clipboard } from 'electron'
import type { HandedFile } from '../shared/desktop.ts'
import { CompanionError, messageOf } from '../shared/errors.ts'
import { assertImageCount, assertImageSize } from '../shared/limits.ts'

export interface Handed {
  files: HandedFile[]
  /** Why each of the others was left out. */
  problems: string[]
}

export async function readFiles(paths: string[]): Promise<Handed> {
  assertImageCount(paths.length)
  const handed: Handed = { files: [], problems: [] }
  for (const file of paths) {
    const name = path.basename(file)
    try {
      const info = await stat(file)
      if (!info.isFile()) throw new CompanionError('file_unreadable', `${name} is not a file.`)
      assertImageSize(info.size, name)
      handed.files.push({ name, bytes: await readFile(file) })
    } catch (error) {
      handed.problems.push(messageOf(error))
    }
  }
  return handed
}

/** Copied files come first, because a file manager also puts each file's icon on the clipboard as an image. */
export async function readClipboard(clipboard: Pick<Clipboard, 'read'>): Promise<Handed> {
  const items = await clipboard.read()
  const lists = items.filter(({ types }) => types.includes('text/uri-list'))
  const lines = await Promise.all(lists.map(async (item) => (await item.getType('text/uri-list')).text()))
  const copied = lines.flatMap((list) => list.split(/\r?\n/)).filter((uri) => uri.startsWith('file:'))
  if (copied.length > 0) return readFiles(copied.map((uri) => fileURLToPath(uri)))

  for (const item of items) {
    const type = item.types.find((known): known is `image/${string}` => known.startsWith('image/'))
    if (!type) continue
    const image = await item.getType(type)
    const name = `clipboard.${type.slice('image/'.length)}`
    assertImageSize(image.size, name)
    return { files: [{ name, bytes: new Uint8Array(await image.arrayBuffer()) }], problems: [] }
  }
  return { files: [], problems: [] }
}
