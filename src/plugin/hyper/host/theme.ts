import type { Client } from '../../../client/client.ts'
import { messageOf } from '../../../shared/errors.ts'
import { HYPER_CHANNEL } from '../../../shared/hyper.ts'
import type { Context } from './dsh.ts'

/** Reads and saves the theme for the browser half: dsh forgets any but its own at each reload. */
export function keepTheme(ctx: Context, client: Client): void {
  const answer = async (name: string, theme: unknown): Promise<object> => {
    try {
      const settings = await (name === 'setTheme'
        ? client.call('settings.set', { key: 'hyper.theme', value: theme })
        : client.call('settings.get', {}))
      return { ok: true, value: settings.hyper.theme }
    } catch (error) {
      return { ok: false, error: { code: 'internal', message: messageOf(error), details: {} } }
    }
  }
  ctx.connection.rpc.handle(HYPER_CHANNEL, answer, { authority: 'loopback' })
}
