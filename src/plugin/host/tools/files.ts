// Reads a file on a model's word, under the rules of dsh's own `read_image`.
import { randomUUID } from 'node:crypto'
import { realpath } from 'node:fs/promises'
import path from 'node:path'
import { assertImageSize, MAX_IMAGE_BYTES } from '../../../shared/limits.ts'
import type { Scope, ToolRun } from '../dsh.ts'
import { textIn } from '../images/blocks.ts'

const IMAGE_EXTENSION = /\.(png|jpe?g|webp|gif)$/i

export async function readImageFile(
  scope: Scope<'tools'>,
  given: string,
  run: ToolRun,
): Promise<{ data: Uint8Array; name: string }> {
  const { agent, signal } = run
  const refusal = (cause: string): Error => new Error(`Cannot read "${given}": ${cause}`)
  const fs = scope.get('fs')
  if (!fs) throw refusal('this dsh has no file access.')
  if (!IMAGE_EXTENSION.test(given)) throw refusal('dsh reads PNG, JPEG, WebP and GIF paths only.')
  const objection = await askPolicy(scope, given, run)
  if (objection !== undefined) throw refusal(objection)

  // ".." starts from the real folder, as it does for dsh's tools, when the conversation's folder is a link.
  const folder = agent?.session.header.cwd
  const cwd = folder && given.includes('..') ? await realpath(folder).catch(() => folder) : folder
  const target = await fs.resolve(given, { cwd, signal })
  const info = await fs.stat(target, signal)
  if (!info) throw refusal('there is no such file.')
  if (info.type !== 'file') throw refusal('it is not a regular file.')
  assertImageSize(info.size ?? 0, given)
  const cap = scope.get('attachments')?.imageLimits.maxImageBytes ?? MAX_IMAGE_BYTES
  return { data: await fs.readBytes(target, signal, cap), name: path.basename(target.displayPath) }
}

/**
 * Puts the path to whatever hooks, guards and approvals watch `read_image`, and stops that call just before its body,
 * which would decode and store the image, and in a newer dsh shrink it. Gives their objection, if there is one.
 */
async function askPolicy(scope: Scope<'tools'>, given: string, run: ToolRun): Promise<string | undefined> {
  const { agent, signal, token: parent, rootCallId } = run
  if (!scope.tools.get('read_image', agent)) return undefined
  const callId = `${run.callId}:${randomUUID()}`
  let allowed = false
  const stopListening = scope.on('tools/execute', (call, next) => {
    if (call.callId !== callId) return next()
    allowed = true
    return Promise.reject(new Error('dsh-companion reads this file itself.'))
  })
  try {
    const call = { name: 'read_image', arguments: { file_path: given }, callId, rootCallId, parent, agent, signal }
    const { content } = await scope.tools.execute(call)
    return allowed ? undefined : textIn(content)
  } finally {
    stopListening()
  }
}
