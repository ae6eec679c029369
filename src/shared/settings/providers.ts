import { z } from 'zod'

export const providerKindSchema = z.enum([
  'minimax',
  'sensenova',
  'deepseek',
  'dashscope',
  'zhipu',
  'openai',
  'anthropic',
  'openrouter',
  'gemini',
  'ollama',
  'lmstudio',
  'llamacpp',
  'mmx',
  'searxng',
])
export type ProviderKind = z.infer<typeof providerKindSchema>

export const providerIdSchema = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u, 'Expected up to 64 letters, digits, dots, dashes or underscores')
  .refine((id) => id !== 'ocr', '"ocr" is the name of the on-device reader')

export const variableNameSchema = z
  .string()
  .regex(/^[A-Za-z_]\w{0,127}$/, 'Expected the name of an environment variable, not its value')

/** The settings file holds no secret, so an address in it carries no password. */
function address(protocol: RegExp, error: string): z.ZodType<string, string> {
  return z
    .url({ protocol, error, abort: true })
    .regex(/^[^/]*\/\/[^/@]*(\/|$)/, 'An address that is saved may not hold a user name or password')
    .refine((url) => !/[?&](api[-_]?)?key=/i.test(url), 'An address that is saved may not hold a key')
}

const baseUrlSchema = address(/^https?$/, 'Expected an address that starts with http:// or https://')

/** What a user may choose for one provider. Whatever is absent comes from its preset. */
export const providerOptionsSchema = z.object({
  /** Wins over `region`. */
  baseUrl: baseUrlSchema.optional(),
  region: z.string().min(1).optional(),
  /** Tried in this order. */
  models: z.array(z.string().trim().min(1)).min(1).max(20).optional(),
  enabled: z.boolean().optional(),
  proxy: z
    .union([
      z.literal('direct'),
      address(/^(https?|socks5?)$/, 'Expected "direct", or an http, https or socks5 address'),
    ])
    .optional(),
  imageMode: z.enum(['image_url', 'image_base64']).optional(),
  stream: z.boolean().optional(),
  maxTokens: z.int().min(1).optional(),
  /** The longest side, in pixels, and the most bytes of an image that is sent. */
  maxImageSide: z.int().min(256).optional(),
  maxImageBytes: z.int().min(50_000).optional(),
  /** Requests at one time. */
  concurrency: z.int().min(1).max(64).optional(),
  /** The silence after which the next provider starts beside this one. */
  waitSeconds: z.number().min(0.05).max(3600).optional(),
  /** The first rest after a failure; it doubles while failures go on. */
  coolDownSeconds: z.number().min(0).max(3600).optional(),
  /** The pause before a rate-limited request is repeated, when no other provider is left. */
  retrySeconds: z.number().min(0.05).max(600).optional(),
})
export type ProviderOptions = z.infer<typeof providerOptionsSchema>

/** Where a key is found: in the variable `env`, in memory, or else in the keychain. It is sent to `origin` alone. */
const keyReferenceSchema = z.object({
  id: z.string().min(1),
  origin: z.string(),
  env: variableNameSchema.optional(),
  inMemory: z.boolean().optional(),
})
export type KeyReference = z.infer<typeof keyReferenceSchema>

const providerConfigSchema = z.object({
  id: providerIdSchema,
  kind: providerKindSchema,
  ...providerOptionsSchema.shape,
  /** The main key, then the spares. */
  keys: z.array(keyReferenceSchema).default([]),
})
export type ProviderConfig = z.infer<typeof providerConfigSchema>

export const providerSettings = {
  /** The chain, in order. */
  providers: z
    .array(providerConfigSchema)
    .refine((list) => new Set(list.map(({ id }) => id)).size === list.length, 'Two providers have the same id')
    .default([]),
  /** Replaces all built-in addresses of a kind, by region: for a vendor that moved, or a local server on another port. */
  presetAddresses: z.partialRecord(providerKindSchema, z.record(z.string(), baseUrlSchema)).default({}),
  search: z.object({ cacheSeconds: z.number().min(0).max(86_400).default(300) }).prefault({}),
}
