import type { ToolCall, ToolDefinition } from '../../../shared/api/converse.ts'
import type { Quota } from '../../../shared/api/providers.ts'
import type { SearchSource } from '../../../shared/api/search.ts'
import type { ProviderKind } from '../../../shared/settings/providers.ts'
import type { Core } from '../../core/index.ts'
import type { EncodedImage } from '../../images/types.ts'
import type { Network } from '../../network/index.ts'
import type { Preset } from '../presets.ts'

/** Where and how one provider is called. */
export interface Endpoint {
  kind: ProviderKind
  preset: Preset
  /** With no slash at the end. Empty for a program that knows its own address. */
  baseUrl: string
  origin: string
  region?: string
  proxy?: string
  imageMode: 'image_url' | 'image_base64'
  stream: boolean
  maxTokens: number
}

/** All that a driver needs for one request. */
export interface Link {
  core: Core
  network: Network
  endpoint: Endpoint
  model: string
  key?: string
  signal: AbortSignal
  /** Shows that the answer grows. Comments, pings and empty chunks do not: a stuck gateway sends them for minutes. */
  alive: () => void
}

export type Part = { type: 'text'; text: string } | { type: 'image'; image: EncodedImage }

export type Message =
  | { role: 'user'; content: Part[] }
  | { role: 'assistant'; text: string; toolCalls: ToolCall[] }
  | { role: 'tool'; toolCallId: string; content: Part[]; isError?: boolean }

export interface Exchange {
  system?: string
  messages: Message[]
  tools?: ToolDefinition[]
  maxTokens?: number
}

/** What a reply held besides its text. */
export interface Ending {
  toolCalls?: ToolCall[]
  cutOff?: boolean
  /** Whether reasoning arrived apart from the text. */
  reasoned?: boolean
  inputTokens?: number
  outputTokens?: number
}

export interface ListedModel {
  id: string
  /** Absent when the provider does not say. */
  sees?: boolean
}

/** One wire protocol. Each call is one request, and fails with `ProviderFailure`. */
export interface Driver {
  /** Gives the reply's text to `onText`, in pieces or whole. */
  talk?: (link: Link, exchange: Exchange, onText: (text: string) => void) => Promise<Ending>
  /** Whether `talk` takes history and tools, and not only one user message. */
  converses?: boolean
  search?: (link: Link, query: string) => Promise<SearchSource[]>
  quota?: (link: Link) => Promise<Quota>
  /** Present when there is a choice of model. */
  models?: (link: Link) => Promise<ListedModel[]>
}
