// A report that is safe to paste in public. It is built from chosen facts, and never from logs or file contents.
import { arch, homedir, release, userInfo } from 'node:os'
import path from 'node:path'
import type { DshHome } from '../../shared/api/dsh.ts'
import type { ProviderInfo } from '../../shared/api/providers.ts'
import { APP_VERSION, PROTOCOL_VERSION } from '../../shared/protocol.ts'
import { withKeysHidden } from '../backups/find-keys.ts'
import type { Service } from '../compose.ts'
import { describeHome } from '../dsh/status.ts'
import { checkAll, type Scope } from './index.ts'

export async function writeDiagnostics(service: Service, scope: Scope): Promise<string> {
  const { core, dsh, secrets, providers } = service
  const { checks } = await checkAll(service, scope)
  const { localOnly, history, dsh: inDsh } = core.settings.current
  const homes = checks.flatMap((check) => (check.home ? describeHome(dsh, dsh.homes.find(check.home)) : []))
  const findings = checks.flatMap((check) => check.findings)
  const lines = [
    `dsh-companion ${APP_VERSION}, protocol ${PROTOCOL_VERSION}`,
    `${process.platform} ${release()} ${arch()}, Node ${process.versions.node}`,
    `Keychain ${await secrets.state()}; this machine only ${localOnly}; history ${history.enabled}`,
    `Mode ${inDsh.mode}; web search ${inDsh.webSearch}`,
    '',
    'Providers',
    ...(await providers.list()).map(providerLine),
    '',
    ...homes.flatMap((one) => homeLines(one, dsh.snapshots.parts.store.list(one.path).length)),
    '',
    'Findings',
    // A provider's own words may repeat what it was sent.
    ...findings.map(
      ({ severity, code, cause }) => `  ${severity} ${code}${code === 'provider_failing' ? '' : `: ${cause}`}`,
    ),
  ]
  // A home may lie in another user's folder, such as the Windows one seen from WSL.
  const named = homes.reduce(
    (text, one, index) => text.replaceAll(one.path, `<dsh home ${index + 1}>`),
    lines.join('\n'),
  )
  return withoutUserName(withKeysHidden(named.replaceAll(core.home, '<app home>')))
}

function providerLine({ id, kind, region, local, options, models, keys, health }: ProviderInfo): string {
  const address = options.baseUrl ? `own ${local ? 'local' : 'remote'} address` : `region ${region ?? 'default'}`
  const sources = keys.map(({ source, state }) => `${source} ${state}`).join(', ') || 'none'
  const failure = health.lastFailure ? `, last failure ${health.lastFailure.failure}` : ''
  return `  ${id} (${kind}), ${address}, models [${models.join(', ')}], credentials (${sources}), ${health.state}${failure}`
}

function homeLines(
  { path: folder, source, connection, dshVersion, profiles, otherPlugins }: DshHome,
  snapshots: number,
): string[] {
  return [
    `${folder} (${source}): ${connection}, dsh ${dshVersion ?? 'unknown'}, ${snapshots} snapshots`,
    ...profiles.map(({ name, features, dshVersion: _version, path: _path, ...states }) => {
      const held = Object.entries(states).flatMap(([state, holds]) => (holds ? state : []))
      return `  profile ${name}: ${[...held, ...features].join(', ')}`
    }),
    ...otherPlugins.map(
      (plugin) => `  plugin ${plugin.package} in ${plugin.profile ?? 'all profiles'}: ${plugin.enabled ? 'on' : 'off'}`,
    ),
  ]
}

function withoutUserName(text: string): string {
  const names = [userInfo().username, path.basename(homedir()), process.env.USER, process.env.USERNAME]
  // A row may name its file by URL.
  const spellings = names.flatMap((name) => (name ? [name, encodeURI(name)] : []))
  const alternatives = spellings.map((name) => name.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')
  return text.replaceAll(homedir(), '~').replaceAll(new RegExp(`(?<![a-z])(${alternatives})(?![a-z])`, 'gi'), '<user>')
}
