import { z } from 'zod'
import type { Settings } from '../settings/index.ts'
import { imageIdSchema, type StoredImage } from './images.ts'
import { method } from './method.ts'

const pluginFeatureSchema = z.enum([
  /** Text-only models take images. */
  'images',
  /** Readings are written to dsh's log, so a conversation goes on without the plugin. */
  'log',
  /** dsh's limits on pasted images are raised. */
  'largeImages',
  'tools',
  'search',
  /** Our providers are registered as a model. */
  'modelRoute',
  'sendToDsh',
  /** The card in dsh's settings, and reading while the user types. */
  'browser',
])
export type PluginFeature = z.infer<typeof pluginFeatureSchema>

const pluginReportSchema = z.object({
  dshHome: z.string(),
  /** The profile's folder, which is also its key in the setting `dsh.profiles`. */
  profile: z.string(),
  pid: z.int(),
  dshVersion: z.string().optional(),
  /** The `build` in the package.json of the plugin that is loaded. dsh loads another only when it restarts. */
  build: z.string(),
  /** Active now. A profile that opted out keeps only `browser`. */
  features: z.array(pluginFeatureSchema),
  /** Tools whose names another plugin has taken. */
  skippedTools: z.array(z.string()),
  /** When dsh loaded the plugin. */
  since: z.number(),
})

/** What one running dsh says of itself. */
export type PluginReport = z.infer<typeof pluginReportSchema>

/** All that the plugin needs to know of the settings. */
export interface PluginSettings {
  dsh: Settings['dsh']
  localOnly: boolean
  /** Whether a provider could serve a search. */
  canSearch: boolean
  /** Whether a provider could serve as a vision model. */
  canSee: boolean
  deadlineSeconds: number
}

const conversationSchema = z.object({
  id: z.string(),
  /** Empty until dsh has named the conversation. */
  title: z.string(),
  /** Its working folder. */
  folder: z.string().optional(),
  updatedAt: z.number(),
})
export type ConversationSummary = z.infer<typeof conversationSchema>

/** A conversation that a running dsh has loaded. */
export interface OpenConversation extends ConversationSummary {
  /** Names the dsh that holds it. */
  link: string
  profile: string
}

export type PluginRequest = { kind: 'conversations' } | { kind: 'addImage'; conversation: string; image: StoredImage }

export type LinkEvent =
  { type: 'settings'; settings: PluginSettings } | { type: 'request'; id: string; request: PluginRequest }

const pluginAnswerSchema = z.object({
  request: z.string(),
  conversations: z.array(conversationSchema).optional(),
  error: z.string().optional(),
})
export type PluginAnswer = z.infer<typeof pluginAnswerSchema>

const linkSchema = z.string().min(1)

export const pluginMethods = {
  /** Every dsh that has the plugin loaded now. The topic `dsh` announces changes. */
  'plugin.list': method<PluginReport[]>()(z.object({})),
  /** The conversations of every running dsh, most recently active first. */
  'plugin.conversations': method<OpenConversation[]>()(z.object({})),
  /** Adds a stored image to a conversation for its next turn. It starts no turn. */
  'plugin.sendImage': method<null>()(z.object({ link: linkSchema, conversation: z.string(), image: imageIdSchema })),

  /** For the plugin: stays open while dsh runs, and streams the settings, then changes and requests. */
  'plugin.link': method<null, LinkEvent>()(z.object({ link: linkSchema, report: pluginReportSchema })),
  /** For the plugin: replaces the report of an open link. */
  'plugin.report': method<null>()(z.object({ link: linkSchema, report: pluginReportSchema })),
  /** For the plugin: stores the image that a tool's argument names, as `tools.call` would. */
  'plugin.resolveImage': method<StoredImage>()(z.object({ reference: z.string().min(1) })),
  /** For the plugin: one picture of a stored image within dsh's limits, in base64. */
  'plugin.fitImage': method<{ data: string; mediaType: string }>()(
    z.object({ image: imageIdSchema, maxSide: z.int().min(1), maxPixels: z.int().min(1), maxBytes: z.int().min(1) }),
  ),
  /** For the plugin: answers a request that came over its link. */
  'plugin.answer': method<null>()(pluginAnswerSchema),
}
