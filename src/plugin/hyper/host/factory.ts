import type { Client } from '../../../client/client.ts'
import { messageOf } from '../../../shared/errors.ts'
import { HyperAgent } from './agent.ts'
import type { AgentHandle, AgentRequest, Context, Session } from './dsh.ts'

/** Makes every agent of this dsh a `HyperAgent`. */
export function replaceAgentLoop(ctx: Context, client: Client): void {
  const open = new Set<() => Promise<void>>()
  ctx.effect(() => () => Promise.all([...open].map((dispose) => dispose())))

  async function publish(owner: Context, session: Session, request: AgentRequest): Promise<AgentHandle> {
    const scope = ctx.plugin(function hyperAgent() {})
    // hyper has its own prompt and tools, so plugins that add to an agent's must find none.
    const agent = new HyperAgent(scope.ctx.isolate('systemPrompt').isolate('tools'), client, session)
    const detach: (() => void)[] = []
    const dispose = async (): Promise<void> => {
      if (!open.delete(dispose)) return
      agent.dispose()
      await scope.dispose()
      for (const undo of detach.reverse()) undo()
    }
    open.add(dispose)
    try {
      owner.effect(() => dispose)
      const composed = await request.setup?.(agent.ctx)
      request.signal?.throwIfAborted()
      composed?.commit()
      detach.push(agent.ctx.sessions.enter(session))
      detach.push(ctx.agents.enter(agent, owner.agent))
      agent.ctx.sessions.announce(session)
      ctx.agents.announce(agent)
    } catch (error) {
      await dispose()
      throw error
    }
    // So that a turn started from outside dsh is drawn too. With no service, the first message says so.
    agent.link.watch().catch(() => {})
    return { agent, dispose }
  }

  ctx.agents.setFactory({
    createAgent: (owner, { sessionId, seed, meta, ...request }) =>
      publish(owner, ctx.sessions.prepare(sessionId, { seed, meta }), request),

    async resume(owner, { resumeSessionId, ...request }) {
      const stored = await ctx.get('sessionPersistence')?.prepare(resumeSessionId, request.signal)
      if (!stored) throw new Error('This dsh stores no conversations.')
      return publish(owner, stored.session, request).finally(() => stored[Symbol.dispose]())
    },
  })

  ctx.on('session/event', (session, { type, data }) => {
    if (type !== 'session/title') return
    const { title, source } = data as { title: string; source: { kind: string } }
    const agent = ctx.agents.get(session.id)
    if (source.kind !== 'user' || !(agent instanceof HyperAgent)) return
    agent.link
      .call({ method: 'session.title', params: { title } })
      .catch((error: unknown) => ctx.logger.warn(`hyper was not told the new title: ${messageOf(error)}`))
  })
}
