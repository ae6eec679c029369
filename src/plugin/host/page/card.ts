// What the card in dsh's settings asks for. It can reach these few calls of the service and no others.
import path from 'node:path'
import type { ProviderInfo } from '../../../shared/api/providers.ts'
import { hasCode } from '../../../shared/errors.ts'
import type { CardState, PageHandlers } from '../../../shared/plugin-page.ts'
import type { Settings } from '../../../shared/settings/index.ts'
import type { Host } from '../host.ts'

export function cardHandlers(host: Host): Omit<PageHandlers, 'addDraft' | 'removeDraft'> {
  const { client } = host
  const { profile } = host.surroundings

  async function readers(): Promise<ProviderInfo[]> {
    const all = await client.call('providers.list', {})
    return all.filter(
      ({ abilities, health }) => abilities.includes('vision') && !['off', 'blocked'].includes(health.state),
    )
  }

  async function state(): Promise<CardState> {
    const known = { profile: path.basename(profile), skippedTools: host.report.skippedTools }
    try {
      // From the service, not from the link, which may not yet have brought a change made a moment ago.
      const [{ dsh }, providers] = await Promise.all([client.call('settings.get', {}), readers()])
      return { ...known, ...choicesOf(dsh), service: 'running', providers: providers.map(({ id }) => id) }
    } catch (error) {
      if (!hasCode(error, 'service_down', 'protocol_mismatch')) throw error
      const { served, ownMode, sharedMode, readOnPaste } = host.settings
      const service = hasCode(error, 'service_down') ? 'stopped' : 'mismatch'
      return { ...known, served, ownMode, sharedMode, readOnPaste, service, providers: [] }
    }
  }

  function choicesOf(dsh: Settings['dsh']): Pick<CardState, 'served' | 'ownMode' | 'sharedMode' | 'readOnPaste'> {
    const { served = true, mode } = dsh.profiles[profile] ?? {}
    return { served, ownMode: mode, sharedMode: dsh.mode, readOnPaste: dsh.readOnPaste }
  }

  const settingKeys = new Map([
    ['sharedMode', ['dsh', 'mode']],
    ['readOnPaste', ['dsh', 'readOnPaste']],
    ['ownMode', ['dsh', 'profiles', profile, 'mode']],
    ['served', ['dsh', 'profiles', profile, 'served']],
  ])

  return {
    state,
    async choose({ choice, value }) {
      const key = settingKeys.get(choice)
      if (!key) throw new Error(`The card has no choice "${choice}".`)
      await client.call('settings.set', { key, value })
      return state()
    },
    async test() {
      const [first] = await readers()
      if (!first) return { code: 'ocr_only' }
      const { code, message, latencyMs } = await client.call('providers.test', { id: first.id })
      return { provider: first.id, code, message, latencyMs }
    },
    open: () => client.call('ui.open', { launch: false }),
  }
}
