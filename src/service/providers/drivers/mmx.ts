import { hasCode, messageOf } from '../../../shared/errors.ts'
import { ProviderFailure, type Reason } from '../failure.ts'
import { presets } from '../presets.ts'
import { Base64 } from './json-body.ts'
import { toPromptAndImage, toQuota, toSources } from './minimax.ts'
import type { Driver, Link } from './types.ts'

/** The chain's deadline ends a call long before this does. */
const TIMEOUT_SECONDS = 3600
const PROXY_VARIABLES = ['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY'].flatMap((name) => [name, name.toLowerCase()])

// mmx drops MiniMax's status code, exits 1 for a bad key or no balance, and calls a rate limit a content filter.
const byWording: [RegExp, Reason][] = [
  [/login fail|invalid api key|not authori[sz]ed/i, 'bad_key'],
  [/insufficient balance|usage limit/i, 'no_quota'],
  [/rate limit|token limit/i, 'rate_limited'],
]
const byExitCode: Record<number, Reason> = {
  2: 'bad_input',
  3: 'bad_key',
  4: 'no_quota',
  5: 'timeout',
  6: 'no_network',
  10: 'moderation',
}

/** MiniMax through the mmx program, for people who are logged in to it by OAuth and so have no key. */
export const mmx: Driver = {
  async talk(link, exchange, onText) {
    const { prompt, image } = toPromptAndImage(exchange)
    const { content } = await ask<{ content?: string }>(
      link,
      ['vision', 'describe'],
      [`--image=${Base64.dataUrl(image).toString()}`, `--prompt=${prompt}`],
    )
    onText(content ?? '')
    return {}
  },
  search: async (link, query) => toSources(await ask(link, ['search', 'query'], [`--q=${query}`])),
  quota: async (link) => toQuota(await ask(link, ['quota', 'show'], [])),
}

async function ask<Body>({ core, network, endpoint, signal }: Link, command: string[], flags: string[]): Promise<Body> {
  const [{ mmxFailure, runMmx }, { readMmxConfig }] = await Promise.all([
    import('../../mmx/cli.ts'),
    import('../../mmx/config.ts'),
  ])
  try {
    // mmx would send even a loopback call through any proxy variable, so it gets only the proxy that we would use.
    const address = endpoint.baseUrl || (await readMmxConfig()).base_url || presets.minimax.regions[0]!.baseUrl
    const proxy = network.proxyFor(new URL(address), endpoint.proxy)?.url
    const env = Object.fromEntries(PROXY_VARIABLES.map((name) => [name, proxy]))
    const settings = { 'base-url': endpoint.baseUrl, region: endpoint.region, timeout: TIMEOUT_SECONDS }
    const chosen = Object.entries(settings).flatMap(([name, value]) => (value ? `--${name}=${value}` : []))
    const result = await runMmx(core, command, [...flags, ...chosen], {
      signal,
      env,
      timeoutMs: TIMEOUT_SECONDS * 1000,
    })
    if (result.exitCode === 0) return JSON.parse(result.stdout) as Body
    const message = mmxFailure(result)
    const reason = byWording.find(([wording]) => wording.test(message))?.[1] ?? byExitCode[result.exitCode] ?? 'server'
    throw new ProviderFailure(reason, `mmx: ${message}${reason === 'bad_key' ? ' Run "mmx auth login".' : ''}`)
  } catch (error) {
    if (error instanceof ProviderFailure || signal.aborted) throw error
    throw new ProviderFailure(hasCode(error, 'not_found') ? 'key_missing' : 'server', messageOf(error))
  }
}
