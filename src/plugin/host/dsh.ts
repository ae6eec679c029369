// The parts of dsh that the plugin touches. It imports none of dsh, so their shapes are written down here.

export type Undo = () => unknown

export interface ImageRef {
  attachmentId: string
  mediaType: string
  width: number
  height: number
  bytes: number
  name?: string
}

export interface TextBlock {
  type: 'text'
  text: string
}

export interface ImageBlock {
  type: 'image'
  attachment: ImageRef
  /** From dsh 0.2: dsh itself keeps these pixels from the model. */
  offloaded?: true
}

export interface ToolCallBlock {
  type: 'tool-call'
  id: string
  name: string
  arguments: string
}

export interface ToolResultBlock {
  type: 'tool-result'
  toolCallId: string
  content: Block[]
  isError?: boolean
}

/** Blocks of other types pass through untouched. */
export type Block = TextBlock | ImageBlock | ToolCallBlock | ToolResultBlock | { type: 'reasoning'; text: string }

export interface Message {
  id?: string
  /** From dsh 0.2 a tool's result is a message with the role `tool`, and no longer a block. */
  role: 'system' | 'developer' | 'user' | 'assistant' | 'tool'
  content: Block[]
  source?: { kind: string }
  toolCallId?: string
  isError?: boolean
}

export interface ModelName {
  provider: string
  model: string
}

export interface ModelRequest extends ModelName {
  messages: Message[]
  system?: string
  tools?: { name: string; description: string; parameters: Record<string, unknown> }[]
  reasoningEffort?: string
  maxTokens?: number
  signal?: AbortSignal
  sessionId?: string
  /** Absent for the requests of the agent loop. */
  purpose?: string
}

export interface Finish {
  type: 'finish'
  reason: { kind: string; failure?: { code: string; message: string } }
}

export type Chunk =
  | { type: 'block-start'; index: number; blockType: Block['type'] }
  | { type: 'text-delta' | 'reasoning-delta'; index: number; text: string }
  | { type: 'tool-call-delta'; index: number; id: string; name: string; argumentsDelta: string }
  | { type: 'block-end'; index: number; block: Block }
  | { type: 'usage'; usage: { inputTokens: number; outputTokens: number } }
  | Finish

export interface ModelInfo {
  inputModalities?: readonly string[]
}

export interface LogEvent {
  type: string
  seq: number
  time: number
  data: unknown
}

export interface Session {
  id: string
  header: { cwd?: string; origin?: string }
  /** Up to dsh 0.1.1; `snapshotEvents` takes its place. */
  events?: readonly LogEvent[]
  snapshotEvents?(): readonly LogEvent[]
  surface?: { nodes: readonly number[] }
  append(type: string, data: unknown, placement: object): unknown
}

export interface Agent {
  id: string
  session: Session
  inject(message: Message): void
}

export interface ImageLimits {
  maxImageBytes: number
  maxMessageImageBytes: number
  maxImagePixels: number
  maxImageDimension: number
}

export interface ToolRun {
  callId: string
  rootCallId?: string
  token?: unknown
  agent?: Agent
  signal: AbortSignal
}

export interface ToolSpec {
  name: string
  description: string
  parameters: object
  output: { schema: object; render(args: unknown, value: never): Block[] }
  isConcurrencySafe(): boolean
  execute(args: unknown, run: ToolRun): Promise<unknown>
}

export interface SearchAnswer {
  content?: string
  sources: { url: string }[]
  truncated: boolean
}

export interface FileTarget {
  displayPath: string
}

export interface Services {
  llm: {
    resolveModelInfo(provider: string, model: string, signal?: AbortSignal): Promise<ModelInfo>
    stream(request: ModelRequest): AsyncIterable<Chunk>
    registerAdapter(providers: string[], adapter: object): Undo
  }
  attachments: {
    imageLimits: ImageLimits
    readImage(ref: ImageRef, signal?: AbortSignal): Promise<{ data: Uint8Array }>
    saveImage(image: { data: Uint8Array; mediaType: string; name?: string }): Promise<ImageRef>
  }
  sessions: { get(id: string): Session | undefined }
  sessionTitle: { get(session: Session): { title: string } | undefined }
  agents: { get(id: string): Agent | undefined; list(): Agent[] }
  tools: {
    register(tool: ToolSpec): Undo
    get(name: string, agent?: Agent): unknown
    execute(call: object): Promise<{ content: Block[] }>
  }
  fs: {
    resolve(path: string, options: { cwd?: string; signal: AbortSignal }): Promise<FileTarget>
    stat(target: FileTarget, signal: AbortSignal): Promise<{ type: string; size?: number } | undefined>
    readBytes(target: FileTarget, signal: AbortSignal, maxBytes: number): Promise<Uint8Array>
  }
  subagents: {
    start(
      provider: 'spawn',
      request: object,
    ): Promise<{ result: Promise<{ output: Block[]; stopReason: string; diagnostic?: string }>; dispose(): unknown }>
  }
  web: { search(request: { query: string; maxResults?: number }, signal?: AbortSignal): Promise<SearchAnswer> }
  connection: {
    rpc: {
      handle(
        channel: string,
        handler: (endpoint: string, payload: unknown, signal: AbortSignal) => Promise<unknown>,
        options: { authority: 'loopback' },
      ): Undo
    }
  }
  webServer: object
  apiProxy: {
    sessions: { models(request: object): Promise<{ result: { value?: { current?: ModelName } } }> }
  }
  dshHomePath: () => string
}

interface Listeners {
  'llm/stream': (request: ModelRequest, next: () => AsyncIterable<Chunk>) => AsyncIterable<Chunk>
  'agent/inbox/inserted': (event: { message: Message }) => void
  'tools/execute': (run: ToolRun, next: () => Promise<unknown>) => Promise<unknown>
}

/** A Cordis context. What is registered through one is undone when dsh unloads it. */
export interface Context {
  root: object
  /** The profile's folder, as a URL. */
  baseUrl?: string
  logger?: { warn(message: string): void }
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  on<Name extends keyof Listeners>(name: Name, listener: Listeners[Name]): Undo
  effect(setUp: () => Undo): Undo
  /** Runs `use` whenever all of these services exist. */
  inject<Name extends keyof Services>(names: Name[], use: (scope: Scope<Name>) => void): unknown
}

export type Scope<Name extends keyof Services> = Context & Pick<Services, Name>
