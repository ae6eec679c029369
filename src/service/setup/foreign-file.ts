import { readFile } from 'node:fs/promises'
import type { z } from 'zod'
import { CompanionError, messageOf } from '../../shared/errors.ts'

/** Another program's file as text; an absent one is empty. Errors never quote it: it holds keys. */
export async function readForeignText(file: string): Promise<string> {
  const bytes = await readFile(file).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code === 'ENOENT' || cause.code === 'ENOTDIR') return new Uint8Array()
    throw new CompanionError('file_unreadable', `Cannot read ${file}: ${messageOf(cause)}`)
  })
  if (bytes.includes(0)) throw new CompanionError('config_unparsable', `${file} is not UTF-8 text.`)
  return new TextDecoder().decode(bytes)
}

/** Another program's YAML or JSON file; an absent or empty one counts as `{}`. */
export async function readForeignFile<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
): Promise<z.output<Schema>> {
  const unusable = (why: string): CompanionError => new CompanionError('config_unparsable', `${file} ${why}.`)
  const { parseDocument } = await import('yaml')
  const document = parseDocument(await readForeignText(file), { logLevel: 'silent' })
  const [error] = document.errors
  if (error)
    throw unusable(
      `does not parse at line ${error.linePos?.[0].line ?? 1} (${error.code.toLowerCase().replaceAll('_', ' ')})`,
    )
  const parsed = schema.safeParse(document.toJS() ?? {})
  if (!parsed.success) throw unusable('is not a map of names and values')
  return parsed.data
}
