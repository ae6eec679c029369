import type { Client } from '../../../client/client.ts'
import { messageOf } from '../../../shared/errors.ts'
import { HYPER_CHANNEL } from '../../../shared/hyper.ts'
import type { Context } from './dsh.ts'

/** The page reaches these and no others: `hyper.command` names a program to run. */
const PAGE_SETTINGS = new Set(['theme', 'textOnly'])

/** Answers the browser half: a call named after a setting saves it, and every call gives their values. */
export function shareSettings(ctx: Context, client: Client): void {
  const answer = async (name: string, value: unknown): Promise<object> => {
    try {
      const { hyper } = await (PAGE_SETTINGS.has(name)
        ? client.call('settings.set', { key: ['hyper', name], value })
        : client.call('settings.get', {}))
      return { ok: true, value: { theme: hyper.theme, textOnly: hyper.textOnly } }
    } catch (error) {
      return { ok: false, error: { code: 'internal', message: messageOf(error), details: {} } }
    }
  }
  ctx.connection.rpc.handle(HYPER_CHANNEL, answer, { authority: 'loopback' })
}
