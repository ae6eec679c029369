import type { ToolResult } from '../../../shared/api/tools.ts'
import { hasCode } from '../../../shared/errors.ts'
import type { ToolName } from '../../../shared/tools/catalog.ts'
import { failedResult, runTool, type ToolArguments } from '../../../shared/tools/run.ts'
import type { Scope, ToolRun } from '../dsh.ts'
import type { Host } from '../host.ts'
import { loggedImages } from '../images/log.ts'
import type { Sight } from '../images/sight.ts'
import { SERVICE_DOWN } from '../images/stand-in.ts'
import { imageId, Transfer } from '../images/transfer.ts'
import { childAgentFirst } from './child-agent.ts'
import { readImageFile } from './files.ts'

export interface ToolNeeds {
  host: Host
  sight: Sight
  scope: Scope<'tools'>
}

export function executeTool(needs: ToolNeeds, name: ToolName, given: unknown, run: ToolRun): Promise<ToolResult> {
  const { host, sight, scope } = needs
  const { signal } = run

  async function fromFile(path: string): Promise<string> {
    const file = await readImageFile(scope, path, run)
    return (await host.client.putImage(file.data, file.name, signal)).id
  }

  /** Sent each time, since the service may have evicted it. Any other id, such as a crop's, is the service's own. */
  async function fromConversation(id: string): Promise<string> {
    const attachments = scope.get('attachments')
    const messages = run.agent ? [...loggedImages(run.agent.session).byMessage.values()] : []
    const ref = messages.flatMap(({ images }) => images).find((image) => imageId(image).startsWith(id))
    return ref && attachments ? new Transfer(host.client, attachments).toService(ref, signal) : id
  }

  const direct = (resolved: ToolArguments): Promise<ToolResult> =>
    host.client
      .call('tools.call', { name, arguments: resolved }, { signal })
      .catch((error: unknown) => failedResult(name, explained(error)))

  return runTool(name, given, {
    resolveImage: (reference, kind) =>
      (kind === 'path' ? fromFile(reference) : fromConversation(reference)).catch((error: unknown) => {
        throw explained(error)
      }),
    call: (_, resolved) => childAgentFirst({ host, sight, ctx: scope, run }, name, resolved, () => direct(resolved)),
  })
}

function explained(error: unknown): unknown {
  return hasCode(error, 'service_down') ? new Error(`${SERVICE_DOWN}. Do not retry in this turn.`) : error
}
