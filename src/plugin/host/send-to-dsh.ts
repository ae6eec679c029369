import { randomUUID } from 'node:crypto'
import type { ConversationSummary } from '../../shared/api/plugin.ts'
import type { Scope } from './dsh.ts'
import type { Host } from './host.ts'
import { eventsOf } from './images/log.ts'
import { Transfer } from './images/transfer.ts'
import type { Responder } from './link.ts'

type Needs = Scope<'agents' | 'attachments'>

/** Answers the window: which conversations are open, and "add this image to that one". */
export function serveSendToDsh(host: Host): Responder {
  let current: Needs | undefined
  host.run({
    feature: 'sendToDsh',
    needs: ['agents', 'attachments'],
    start(scope, keep) {
      current = scope
      keep(() => (current = undefined))
    },
  })

  return async (request) => {
    const scope = current
    if (request.kind === 'conversations') return { conversations: scope ? openConversations(scope) : [] }
    const agent = scope?.agents.get(request.conversation)
    if (!scope || !agent) return { error: 'That conversation is no longer open in dsh.' }
    const attachment = await new Transfer(host.client, scope.attachments).toDsh(request.image)
    agent.inject({ id: randomUUID(), role: 'user', source: { kind: 'user' }, content: [{ type: 'image', attachment }] })
    return {}
  }
}

function openConversations(scope: Needs): ConversationSummary[] {
  return scope.agents
    .list()
    .filter(({ session }) => session.header.origin !== 'subagent')
    .map(({ session }) => ({
      id: session.id,
      title: scope.get('sessionTitle')?.get(session)?.title ?? '',
      folder: session.header.cwd,
      updatedAt: eventsOf(session).at(-1)?.time ?? 0,
    }))
}
