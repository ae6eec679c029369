import { randomUUID } from 'node:crypto'
import { tmpdir } from 'node:os'
import type { ProgramCheck } from '../../shared/api/hyper.ts'
import { hasCode, messageOf } from '../../shared/errors.ts'
import type { Settings } from '../../shared/settings/index.ts'
import { commandOf } from './status.ts'
import { Sidecar } from './sidecar.ts'

const MAX_SECONDS = 10

/** Starts the program and asks what only the sidecar can answer. No session is opened, so hyper stores nothing. */
export async function checkProgram(settings: Settings): Promise<ProgramCheck> {
  const command = commandOf(settings)
  let sidecar: Sidecar | undefined
  try {
    sidecar = new Sidecar({ settings, workspace: tmpdir(), session: 'dsh-companion-check' })
    sidecar.expect('answer', Math.min(settings.hyper.answerSeconds, MAX_SECONDS))
    const reply = await sidecar.request({ method: 'session.list', params: { search: randomUUID() } })
    if (!Array.isArray(reply?.sessions)) throw new Error('It gave no list of sessions.')
    return { state: 'ok', command }
  } catch (error) {
    if (hasCode(error, 'not_found')) return { state: 'missing', command, message: messageOf(error) }
    const message = `"${command}" does not answer as the hyper sidecar; the terminal called Hyper is another program. ${messageOf(error)}`
    return { state: 'not_sidecar', command, message }
  } finally {
    sidecar?.stop('was checked')
    await sidecar?.gone
  }
}
