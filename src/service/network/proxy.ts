import { BlockList, isIPv4 } from 'node:net'

export interface Proxy {
  /** May hold a password. */
  url: string
  /** The address alone, for messages. */
  name: string
  /** Where the choice came from, for messages. */
  source: string
}

/** Rules as Electron's `session.resolveProxy` gives them. */
export interface SystemProxy {
  rule: string
  byOrigin: Record<string, string>
}

const RULE_SCHEMES: Record<string, string> = { PROXY: 'http', HTTPS: 'https', SOCKS: 'socks5', SOCKS5: 'socks5' }

export function isLoopback({ hostname }: URL): boolean {
  return ['localhost', '[::1]', '0.0.0.0'].includes(hostname) || (isIPv4(hostname) && hostname.startsWith('127.'))
}

/** Loopback is always direct. Then the provider's own setting decides, then the environment, then the system. */
export function chooseProxy(
  target: URL,
  { setting, env, system }: { setting?: string; env: NodeJS.ProcessEnv; system?: SystemProxy },
): Proxy | undefined {
  if (isLoopback(target) || setting === 'direct') return undefined
  if (setting) return toProxy(setting, "the provider's setting")
  if (isExempt(target, env.no_proxy || env.NO_PROXY || '')) return undefined

  const names = [...(target.protocol === 'https:' ? ['https_proxy'] : []), 'all_proxy', 'http_proxy']
  for (const name of names.flatMap((lower) => [lower, lower.toUpperCase()])) {
    const value = env[name]?.trim()
    if (value) return toProxy(value.includes('://') ? value.replace(/^socks5h:/, 'socks5:') : `http://${value}`, name)
  }

  const [type = '', address] = (system?.byOrigin[target.origin] ?? system?.rule ?? '').trim().split(/[\s;]+/)
  const scheme = RULE_SCHEMES[type]
  return scheme && address ? toProxy(`${scheme}://${address}`, "the system's settings") : undefined
}

function toProxy(url: string, source: string): Proxy {
  return { url, source, name: url.replace(/\/\/.*@/, '//').replace(/\/$/, '') }
}

function isExempt({ hostname, port, protocol }: URL, list: string): boolean {
  const hosts = [`.${hostname}`, `.${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`]
  return list
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean)
    .some(
      (entry) =>
        entry === '*' ||
        inSubnet(hostname, entry) ||
        hosts.some((host) => host.endsWith(`.${entry.replace(/^\*?\./, '')}`)),
    )
}

/** An entry such as `192.168.0.0/16`, which is how people exempt a model server in their own network. */
function inSubnet(hostname: string, entry: string): boolean {
  const [, network = '', bits] = /^(.+)\/([12]?\d|3[0-2])$/.exec(entry) ?? []
  if (!isIPv4(network)) return false
  const subnet = new BlockList()
  subnet.addSubnet(network, Number(bits))
  return subnet.check(hostname)
}
