// Checks of the app itself: service, keychain, providers and proxy.
import { once } from 'node:events'
import { connect } from 'node:net'
import type { Check } from '../../shared/api/doctor.ts'
import type { ProviderInfo } from '../../shared/api/providers.ts'
import type { Service } from '../compose.ts'
import type { Proxy } from '../network/proxy.ts'
import { diagnosis, type Diagnosis } from './diagnosis.ts'

const PROXY_TIMEOUT_MS = 3000
const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443 }
const SOCKS_PORT = 1080

export async function checkOwnParts(service: Service): Promise<Check[]> {
  const providers = (await service.providers.list()).filter(({ health }) => health.state !== 'off')
  const [own, keychain, proxy] = await Promise.all([
    checkService(service),
    checkKeychain(service),
    checkProxies(service, providers),
  ])
  return [
    { area: 'service', findings: own },
    { area: 'keychain', findings: keychain },
    { area: 'providers', findings: checkProviders(providers) },
    { area: 'proxy', findings: proxy },
  ]
}

async function checkService({ core }: Service): Promise<Diagnosis[]> {
  const found = core.events.notices.flatMap(({ id, code, subject, message: cause }) => {
    if (code === 'data_set_aside') {
      const fix = 'Enter what was lost again, and delete that file.'
      return diagnosis(code, subject, { params: { file: subject }, severity: 'warning', cause, fix })
    }
    const fix = 'Remove that cause. We try again by ourselves.'
    return code === 'dsh_problem' ? diagnosis('upkeep_failed', id, { params: { detail: cause }, cause, fix }) : []
  })
  if (core.settings.current.hyper.profiles.length === 0) return found
  const { checkProgram } = await import('../sidecar/check.ts')
  const program = await checkProgram(core.settings.current)
  if (program.state === 'ok') return found
  const { command, message: cause } = program
  const fix = 'Install hyper, or name it with "dsh-companion hyper install --command PATH".'
  return [...found, diagnosis('hyper_program', '', { params: { command, detail: cause }, cause, fix })]
}

async function checkKeychain({ secrets }: Service): Promise<Diagnosis[]> {
  const state = await secrets.state()
  if (state === 'ready') return []
  if (state === 'locked') {
    return [
      diagnosis('keychain_locked', '', {
        cause: 'The keychain is locked, so saved keys cannot be read.',
        fix: 'Unlock it.',
      }),
    ]
  }
  return [
    diagnosis('keychain_missing', '', {
      severity: 'warning',
      cause: 'This system has no keychain, so a key that you enter lasts only until the service stops.',
      fix: 'Install one, such as gnome-keyring, or name each key by its variable with --key-env.',
    }),
  ]
}

function checkProviders(providers: ProviderInfo[]): Diagnosis[] {
  if (providers.length === 0) {
    const cause = 'No provider is set up, so only the text in images is read.'
    return [
      diagnosis('provider_none', '', {
        severity: 'warning',
        cause,
        fix: 'Add one in the window, or with "dsh-companion provider add".',
      }),
    ]
  }
  return providers.flatMap(({ id: provider, keys, health }) => {
    if (health.state === 'no_key') {
      const [key] = keys
      const unseen = key?.state === 'missing' && key.variable
      return diagnosis('provider_key_missing', provider, {
        params: { provider },
        cause: `The provider ${provider} has no usable key${unseen ? `: the service cannot see the variable ${unseen}` : ''}.`,
        fix: unseen ? `Set ${unseen}, and start the service again from that shell.` : 'Enter a key for it.',
      })
    }
    if (health.state !== 'cooling') return []
    const detail = health.lastFailure?.message ?? ''
    return diagnosis('provider_failing', provider, {
      params: { provider, detail },
      severity: 'warning',
      cause: `The provider ${provider} failed lately. ${detail}`,
      fix: `Run "dsh-companion provider test ${provider}" to find out why.`,
    })
  })
}

/** Only the proxies that a provider would really go through. */
async function checkProxies({ providers: { network } }: Service, providers: ProviderInfo[]): Promise<Diagnosis[]> {
  const proxies = new Map<string, Proxy>()
  for (const { baseUrl, options, health } of providers) {
    const target = health.state === 'blocked' ? null : URL.parse(baseUrl)
    const proxy = target && network.proxyFor(target, options.proxy)
    if (proxy) proxies.set(proxy.name, proxy)
  }
  const found = [...proxies.values()].map(async ({ url, name, source }) =>
    (await accepts(url))
      ? []
      : diagnosis('proxy_unreachable', name, {
          params: { proxy: name },
          cause: `The proxy ${name} (from ${source}) does not answer.`,
          fix: 'Start it, take it out of those settings, or set the provider\'s proxy to "direct".',
        }),
  )
  return (await Promise.all(found)).flat()
}

async function accepts(address: string): Promise<boolean> {
  const url = URL.parse(address)
  if (!url) return false
  const port = Number(url.port) || (DEFAULT_PORTS[url.protocol] ?? SOCKS_PORT)
  const socket = connect({ host: url.hostname.replaceAll(/[[\]]/g, ''), port })
  return once(socket, 'connect', { signal: AbortSignal.timeout(PROXY_TIMEOUT_MS) })
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy())
}
