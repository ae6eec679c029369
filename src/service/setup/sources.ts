// Where people already keep keys. Everything here only reads.
import path from 'node:path'
import { parseEnv } from 'node:util'
import { z } from 'zod'
import { bareKey } from '../../shared/api/providers.ts'
import type { ImportFindings } from '../../shared/api/setup.ts'
import { messageOf } from '../../shared/errors.ts'
import { Composer } from '../dsh/composition.ts'
import { Draft } from '../dsh/draft.ts'
import { CREDENTIALS_FILE, ENV_FILE, SETTINGS_FILE } from '../dsh/layout.ts'
import { findOtherPlugins } from '../dsh/other-plugins.ts'
import { isEntry, type Entry } from '../dsh/parse.ts'
import { mmxConfigFile, readMmxConfig } from '../mmx/config.ts'
import { presetKeys, type Finding, type Variables } from './finding.ts'
import { readForeignFile, readForeignText } from './foreign-file.ts'
import { predecessors } from './predecessors.ts'

type Problems = ImportFindings['problems']

const mapSchema = z.record(z.string(), z.unknown())

/** Those that know most about a key come first: a plugin knows its models, mmx its region. */
export async function findAll(
  dshHomes: string[],
  environment: Variables,
): Promise<{ findings: Finding[]; problems: Problems }> {
  const problems: Problems = []
  const inHomes = (await Promise.all(dshHomes.map((home) => findInHome(home, environment, problems)))).flat()
  const findings: Finding[] = [
    ...inHomes.filter(({ source }) => source === 'plugin'),
    ...((await orProblem(mmxConfigFile(), findInMmx, problems)) ?? []),
    ...inHomes.filter(({ source }) => source !== 'plugin'),
    ...presetKeys(environment, environment).map(({ variable, provider }): Finding => ({
      source: 'environment',
      where: variable,
      provider,
      settings: {},
    })),
  ]
  return { findings, problems }
}

async function findInMmx(where: string): Promise<Finding[]> {
  const { api_key: key, oauth, region, base_url: baseUrl } = await readMmxConfig()
  if (!key && !oauth) return []
  const provider: Finding['provider'] = key
    ? { kind: 'minimax', options: { region, baseUrl }, keys: [bareKey(key)] }
    : { kind: 'mmx', options: {}, keys: [] }
  return [{ source: 'mmx', where, provider, settings: {} }]
}

async function findInHome(home: string, environment: Variables, problems: Problems): Promise<Finding[]> {
  const sections = await orProblem(path.join(home, SETTINGS_FILE), (file) => readForeignFile(file, mapSchema), problems)
  // Where dsh is set to use a gateway, its DeepSeek key is that gateway's.
  const { baseURL: gateway } = asMap(sections?.['llm-deepseek'])
  const addresses = typeof gateway === 'string' ? { DEEPSEEK_BASE_URL: gateway } : {}
  const files = { [path.join(home, ENV_FILE)]: readDotEnv, [path.join(home, CREDENTIALS_FILE)]: readCredentials }
  const findings: Finding[] = []
  const stored: Variables = {}
  for (const [where, read] of Object.entries(files)) {
    const variables = (await orProblem(where, read, problems)) ?? {}
    Object.assign(stored, variables)
    const keys = presetKeys({ ...variables, ...addresses }, { ...stored, ...environment })
    findings.unshift(...keys.map(({ provider }): Finding => ({ source: 'dsh', where, provider, settings: {} })))
  }

  const installed = findOtherPlugins(new Composer(new Draft(home)))
  for (const [name, { namespace, translate }] of Object.entries(predecessors)) {
    const rows = installed
      .filter((plugin) => plugin.package.split('/').at(-1) === name)
      .flatMap((plugin) => plugin.rows)
    const section = sections?.[namespace]
    // What the user saved on the plugin's settings page lies over each row's config, and outlives the plugin.
    const bases = rows.length > 0 ? rows.map((row) => row.options.config) : section ? [{}] : []
    for (const base of bases) {
      findings.push({
        source: 'plugin',
        where: name,
        ...translate({ ...asMap(base), ...asMap(section) }, { ...stored, ...environment }),
      })
    }
  }
  return findings
}

/** A flat map up to dsh 0.1.0, and `version: 1` with `refs:` since. */
async function readCredentials(file: string): Promise<Variables> {
  const whole = await readForeignFile(file, mapSchema)
  const named = Object.entries('version' in whole ? asMap(whole.refs) : whole)
  return Object.fromEntries(named.filter((entry): entry is [string, string] => typeof entry[1] === 'string'))
}

async function readDotEnv(file: string): Promise<Variables> {
  // Node drops a lone CR, which would join the next line to a key.
  return parseEnv((await readForeignText(file)).replaceAll(/\r\n?/g, '\n'))
}

function asMap(value: unknown): Entry {
  return isEntry(value) ? value : {}
}

async function orProblem<Value>(
  file: string,
  read: (file: string) => Promise<Value>,
  problems: Problems,
): Promise<Value | undefined> {
  try {
    return await read(file)
  } catch (error) {
    problems.push({ file, message: messageOf(error) })
    return undefined
  }
}
