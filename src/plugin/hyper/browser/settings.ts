import { HYPER_CHANNEL, type HyperTheme } from '../../../shared/hyper.ts'
import type { PageScope } from '../../browser/dsh-page.ts'

interface Values {
  theme: HyperTheme
  textOnly: boolean
}

export interface SavedSettings {
  get(): Promise<Values>
  set<Name extends keyof Values>(name: Name, value: Values[Name]): Promise<Values>
}

/** hyper's settings in the service, by way of the host half. */
export function savedSettings({ connection }: PageScope<'connection'>): SavedSettings {
  async function call(name: string, input: unknown): Promise<Values> {
    const reply = await connection.rpc.call(HYPER_CHANNEL, name, input)
    if (!reply.ok) throw new Error(reply.error.message)
    return reply.value as Values
  }
  return { get: () => call('get', null), set: call }
}
