// Translates the settings of the plugins that we replace. Only what the user chose is carried over, not their defaults.
import { z } from 'zod'
import { bareKey } from '../../shared/api/providers.ts'
import { keysNamed, type Finding, type Variables } from './finding.ts'

type Translation = Pick<Finding, 'provider' | 'settings'>

interface Predecessor {
  /** Its section in dsh's settings file. */
  namespace: string
  translate: (config: unknown, variables: Variables) => Translation
}

/** A value of another type, such as a `!!js` expression, counts as not chosen. */
function chosen<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined)
}

const text = chosen(z.string().trim().min(1))
const flag = chosen(z.boolean())
const seconds = chosen(
  z.coerce
    .number()
    .min(1000)
    .max(3_600_000)
    .transform((ms) => ms / 1000),
)
const list = chosen(
  z
    .union([z.array(z.string()), z.string().transform((chain) => chain.split(','))])
    .pipe(z.array(z.string().trim().min(1)).min(1)),
)

function modelOf(provider?: string, model?: string): { provider: string; model: string } | undefined {
  return provider && model ? { provider, model } : undefined
}

function fromSensenova(config: unknown, variables: Variables): Translation {
  const own = z
    .object({
      reuseFreeapiCredentials: flag,
      keyRef: text,
      apiBase: text,
      modelChain: list,
      imageMode: chosen(z.enum(['image_url', 'image_base64'])),
      timeoutMs: seconds,
      useSubagent: flag,
      subagentProvider: text,
      subagentModel: text,
    })
    .parse(config)
  const shared = own.reuseFreeapiCredentials === false && own.keyRef ? [] : keysNamed('SENSENOVA_API_KEY', variables)
  const keys = [...new Set([...(own.keyRef ? keysNamed(own.keyRef, variables) : []), ...shared])]
  const options = { baseUrl: own.apiBase, models: own.modelChain, imageMode: own.imageMode }
  return {
    provider: keys.length > 0 ? { kind: 'sensenova', options, keys } : undefined,
    settings: {
      'vision.deadlineSeconds': own.timeoutMs,
      'dsh.childAgent': own.useSubagent,
      'dsh.visionModel': modelOf(own.subagentProvider, own.subagentModel),
    },
  }
}

function fromVisionAuto(config: unknown, variables: Variables): Translation {
  const own = z
    .object({
      mode: chosen(z.enum(['route', 'tool', 'off'])),
      visionProvider: text,
      visionModel: text,
      apiKey: text,
      apiKeyEnv: text,
      baseURL: text,
      visionMaxTokens: chosen(z.int().min(1)),
      visionTimeoutMs: seconds,
    })
    .parse(config)
  const keys = own.apiKey ? [bareKey(own.apiKey)] : keysNamed(own.apiKeyEnv ?? 'DASHSCOPE_API_KEY', variables)
  const isDashscope = own.baseURL === undefined || URL.parse(own.baseURL)?.hostname.endsWith('.aliyuncs.com')
  const options = { baseUrl: own.baseURL, models: [own.visionModel ?? 'qwen3.7-plus'], maxTokens: own.visionMaxTokens }
  return {
    provider: keys.length > 0 ? { kind: isDashscope ? 'dashscope' : 'openai', options, keys } : undefined,
    settings: {
      'dsh.mode': own.mode,
      'dsh.visionModel': modelOf(own.visionProvider, own.visionModel),
      'vision.deadlineSeconds': own.visionTimeoutMs,
    },
  }
}

/** Its key is in mmx's own file, which is a finding by itself. */
function fromMmx(config: unknown): Translation {
  const own = z
    .object({
      enabled: flag,
      searchEnabled: flag,
      visionEnabled: flag,
      alwaysUseMmx: flag,
      visionPrompt: text,
      mmxBin: text,
      npmBin: text,
      timeoutMs: seconds,
    })
    .parse(config)
  const offUnless = (part: boolean | undefined): 'off' | undefined =>
    own.enabled === false || part === false ? 'off' : undefined
  return {
    settings: {
      'dsh.mode': offUnless(own.visionEnabled),
      'dsh.webSearch': offUnless(own.searchEnabled),
      'dsh.alwaysDescribe': own.alwaysUseMmx,
      'vision.prompt': own.visionPrompt,
      'vision.deadlineSeconds': own.timeoutMs,
      'mmx.program': own.mmxBin,
      'mmx.npm': own.npmBin,
    },
  }
}

/** By package name. */
export const predecessors: Record<string, Predecessor> = {
  'dsh-sensenova-vision-aid': { namespace: 'vision-sensenova', translate: fromSensenova },
  'dsh-vision-auto': { namespace: 'vision-auto', translate: fromVisionAuto },
  'dsh-mmx': { namespace: 'dsh-mmx', translate: fromMmx },
}
