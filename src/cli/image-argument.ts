import { createReadStream, existsSync } from 'node:fs'
import { readFile, stat } from 'node:fs/promises'
import path from 'node:path'
import type { Client } from '../client/client.ts'
import type { StoredImage } from '../shared/api/images.ts'
import { CompanionError, messageOf } from '../shared/errors.ts'
import { assertImageSize } from '../shared/limits.ts'

/** Sends what an IMAGE argument names to the service: a path, an http(s) URL, or `-` for standard input. */
export async function sendImage(client: Client, argument: string): Promise<StoredImage> {
  if (/^https?:\/\//i.test(argument)) return client.call('images.fetch', { url: argument, typedByUser: true })
  if (argument === '-') return client.putImage(await readUpToLimit(process.stdin, 'Standard input'), 'Standard input')
  return client.putImage(await readPath(argument), path.basename(argument))
}

export const IMAGE_OR_ID_HELP = 'a path, an http(s) URL, - for standard input, or the id of a stored image'

/** The id of what an IMAGE argument names, which may also be an id that `crop` printed. A file of that name wins. */
export async function findImage(client: Client, argument: string): Promise<string> {
  return /^[0-9a-f]{12,64}$/.test(argument) && !existsSync(argument) ? argument : (await sendImage(client, argument)).id
}

async function readPath(file: string): Promise<Buffer> {
  try {
    const stats = await stat(file)
    assertImageSize(stats.size, file)
    return await (stats.isFile() ? readFile(file) : readUpToLimit(createReadStream(file), file))
  } catch (cause) {
    if (cause instanceof CompanionError) throw cause
    const reasons: Record<string, string> = {
      ENOENT: 'there is no such file',
      EISDIR: 'it is a folder',
      EACCES: 'permission denied',
    }
    const reason = reasons[(cause as NodeJS.ErrnoException).code ?? ''] ?? messageOf(cause)
    throw new CompanionError('file_unreadable', `Cannot read ${file}: ${reason}.`, { cause })
  }
}

async function readUpToLimit(stream: AsyncIterable<Buffer>, name: string): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stream) {
    assertImageSize((size += chunk.length), name)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}
