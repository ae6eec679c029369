// What an agent factory uses of dsh, which this plugin may not import.
import type { ImageRef, Services as CommonServices } from '../../host/dsh.ts'

export interface Block {
  type: string
  text?: string
  attachment?: ImageRef
}

export interface Message {
  id: string
  role: 'user' | 'assistant'
  content: Block[]
  source: { kind: string }
}

export interface SessionEvent<Data = unknown> {
  type: string
  seq: number
  data: Data
}

export interface Session {
  id: string
  header: { cwd?: string; seedLength?: number }
  events: readonly SessionEvent[]
  /** Throws on data that is not plain JSON, which includes an undefined field. */
  append(type: string, data: object, surface?: { surfaceOp: 'append'; sourceEventSeqs?: number[] }): SessionEvent
  deriveMessages(): Message[]
}

export interface CancelCause {
  kind: string
}

export type TurnEnd =
  | { kind: 'completed' | 'max-tokens' }
  | { kind: 'aborted'; reason: CancelCause }
  | { kind: 'error'; error: { message: string; code: string } }

export interface AgentRequest {
  agentOptions?: object
  signal?: AbortSignal
  setup?: (ctx: Context) => Promise<{ commit(): void } | undefined> | undefined
}

export interface AgentHandle {
  agent: object
  dispose: () => Promise<void>
}

export interface AgentFactory {
  createAgent(
    owner: Context,
    request: AgentRequest & { sessionId: string; seed?: SessionEvent[]; meta?: object },
  ): Promise<AgentHandle>
  resume(owner: Context, request: AgentRequest & { resumeSessionId: string }): Promise<AgentHandle>
}

export interface CommandResult {
  kind: 'success' | 'error'
  text?: string
}

export interface CommandDefinition {
  name: string
  description: string
  input?: { hint: string }
  handler(invocation: { agent: unknown; rawInput: string }): Promise<CommandResult>
}

export interface Services {
  agentDefaultModel: { currentSelection(): { provider: string; model: string }; saveSelection(): Promise<void> }
  agents: {
    get(id: string): unknown
    setFactory(factory: AgentFactory): unknown
    enter(agent: object, owner: unknown): () => void
    announce(agent: object): void
  }
  attachments: CommonServices['attachments']
  commands: { register(command: CommandDefinition): unknown }
  connection: CommonServices['connection']
  webServer: object
  llm: { registerAdapter(providers: string[], adapter: object): unknown }
  sessionPersistence: { prepare(id: string, signal?: AbortSignal): Promise<{ session: Session } & Disposable> }
  sessions: {
    prepare(id: string, options: { seed?: SessionEvent[]; meta?: object }): Session
    enter(session: Session): () => void
    announce(session: Session): void
    flush(session: Session): Promise<unknown>
  }
  sessionTitle: { rename(session: Session, title: string): unknown }
}

export interface Context extends Services {
  agent?: unknown
  logger: { warn(message: string): void }
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject(services: (keyof Services)[], use: (ctx: Context) => void): unknown
  plugin(apply: () => void): { ctx: Context; dispose(): unknown }
  effect(start: () => () => unknown): () => unknown
  extend(fields: object): Context
  isolate(service: string): Context
  emit(event: string, payload: object): void
  on(event: 'session/event', listener: (session: Session, event: SessionEvent) => void): unknown
}
