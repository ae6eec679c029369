import { hash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { providerMethods } from '../../shared/api/providers.ts'
import type { ImportCandidate, ImportFindings, ImportOutcome } from '../../shared/api/setup.ts'
import { CompanionError, messageOf } from '../../shared/errors.ts'
import { valueAt } from '../../shared/value-at.ts'
import type { Service } from '../compose.ts'
import type { Call } from '../core/index.ts'
import { validate } from '../core/validate.ts'
import { presets } from '../providers/presets.ts'
import { regionsOf, toBaseUrl } from '../providers/provider.ts'
import type { Finding, Variables } from './finding.ts'
import { findAll } from './sources.ts'

export async function findImports(service: Service, environment: Variables): Promise<ImportFindings> {
  const { findings, problems } = await findNew(service, environment)
  return { candidates: [...findings].map(([id, finding]) => toCandidate(service, id, finding)), problems }
}

export async function importChosen(
  service: Service,
  { ids, check, environment }: { ids: string[]; check: boolean; environment: Variables },
  call: Call,
): Promise<ImportOutcome[]> {
  const { findings } = await findNew(service, environment)
  const outcomes: ImportOutcome[] = []
  for (const id of new Set(ids)) {
    try {
      const finding = findings.get(id)
      if (!finding) throw new CompanionError('not_found', `There is nothing to import under "${id}".`)
      outcomes.push({ id, ...(await importOne(service, finding, check, call)) })
    } catch (error) {
      call.signal.throwIfAborted()
      outcomes.push({ id, imported: false, error: messageOf(error) })
    }
  }
  return outcomes
}

/** What we do not have yet, by an id that stays the same for as long as the finding does. */
async function findNew(
  service: Service,
  environment: Variables,
): Promise<{ findings: Map<string, Finding>; problems: ImportFindings['problems'] }> {
  const { core, dsh, providers } = service
  const homes = dsh.homes.all.map(({ path }) => path)
  const { findings: all, problems } = await findAll(homes, { ...process.env, ...environment })
  const seenKeys = new Set(await heldKeys(service))
  const hasMmx = (await providers.list()).some(({ kind }) => kind === 'mmx')

  const findings = new Map<string, Finding>()
  for (const { source, where, provider: found, settings: wanted } of all) {
    for (const key of found?.keys ?? []) core.redactor.add(key)
    const keys = found?.keys.filter((key) => !seenKeys.has(key)) ?? []
    for (const key of keys) seenKeys.add(key)
    const provider = found && (found.kind === 'mmx' ? !hasMmx : keys.length > 0) ? { ...found, keys } : undefined
    const changes = Object.entries(wanted).filter(
      ([name, value]) =>
        value !== undefined && !isDeepStrictEqual(value, valueAt(core.settings.current, name.split('.'))),
    )
    if (!provider && changes.length === 0) continue
    const finding = { source, where, provider, settings: Object.fromEntries(changes) }
    findings.set(
      `${provider?.kind ?? 'settings'}-${hash('sha256', JSON.stringify([where, found, wanted])).slice(0, 6)}`,
      finding,
    )
  }
  return { findings, problems }
}

async function heldKeys({ core, providers: { parts } }: Service): Promise<(string | undefined)[]> {
  const keysOf = (id: string): Promise<(string | undefined)[]> =>
    parts.keys.usable(parts.roster.get(id).provider).catch(() => [])
  return (await Promise.all(core.settings.current.providers.map(({ id }) => keysOf(id)))).flat()
}

function toCandidate({ core }: Service, id: string, { source, where, provider, settings }: Finding): ImportCandidate {
  if (!provider) return { id, source, where, settings }
  const { kind, keys, options } = provider
  const address = options.baseUrl && toBaseUrl(kind, options.baseUrl)
  const baseUrl = regionsOf(kind, core.settings.current).some((region) => region.baseUrl === address)
    ? undefined
    : address
  const maskedKeys = keys.map((key) => (key.length < 20 ? '…' : `${key.slice(0, 3)}…${key.slice(-4)}`))
  return { id, source, where, settings, provider: { kind, label: presets[kind].label, baseUrl, maskedKeys } }
}

/** An import must not change a provider that works. It does refill one whose keys were lost with the service's memory. */
function idFor({ providers: { parts } }: Service, { kind, options }: NonNullable<Finding['provider']>): string {
  for (let number = 1; ; number++) {
    const id = number === 1 ? kind : `${kind}-${number}`
    const saved = parts.roster.find(id)?.provider.config
    if (!saved) return id
    const same = saved.kind === kind && saved.baseUrl === options.baseUrl
    if (same && saved.keys.length > 0 && saved.keys.every((key) => parts.keys.isLost(id, key))) return id
  }
}

async function importOne(
  service: Service,
  { provider, settings }: Finding,
  check: boolean,
  call: Call,
): Promise<Omit<ImportOutcome, 'id'>> {
  const { core, providers } = service
  let outcome: Omit<ImportOutcome, 'id'> = { imported: true }
  if (provider) {
    const { kind, options } = provider
    const id = idFor(service, provider)
    const [key, ...spares] = provider.keys.map((value) => ({ value }))
    const spareRequests = spares.map((spare) =>
      validate(providerMethods['providers.setKey'].input, { id, key: spare, check: false }),
    )
    const saved = await providers.save(
      validate(providerMethods['providers.save'].input, { id, kind, ...options, key, check }),
      call,
    )
    if (!saved.provider) return { imported: false, check: saved.check }
    for (const request of spareRequests) await providers.setKey(request, call)
    outcome = { imported: true, provider: id, check: saved.check }
  }
  for (const [name, value] of Object.entries(settings)) core.settings.set(name.split('.'), value)
  return outcome
}
