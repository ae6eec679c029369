import { randomUUID } from 'node:crypto'
import type { SlashResult } from '../../../shared/api/hyper-protocol.ts'
import type { CancelCause, CommandResult, Context, Session } from './dsh.ts'
import { explain, type Link } from './link.ts'

export interface Commandable {
  ctx: Context
  session: Session
  link: Link
  cancel(cause: CancelCause): void
  reveal(): void
}

/** Offered in dsh's menu, as name, description and the hint for what follows. Any other still works when typed. */
const MENU: [name: string, description: string, hint?: string][] = [
  ['compact', "Shorten hyper's history"],
  ['context', 'Show what fills the context'],
  ['fast', 'Turn thinking off'],
  ['help', "List all of hyper's commands"],
  ['history', 'Show the history that hyper holds'],
  ['mode', 'Continue in another mode', 'chat | agent | think | code'],
  ['model', "Show or change hyper's model", '[name]'],
  ['new', 'Continue with an empty history', '[title]'],
  ['resume', "Continue another of hyper's sessions here", '[id or words]'],
  ['retry', 'Run the last turn again'],
  ['sessions', "List hyper's sessions"],
  ['status', 'Show the session, mode and model'],
  ['stop', 'Cancel the turn and empty the queue'],
  ['think', 'Set how hard the model thinks', 'low | medium | high | xhigh'],
  ['title', 'Rename the conversation', 'title'],
  ['undo', "Take the last turn out of hyper's history"],
]

export function offerCommands(ctx: Context): void {
  for (const [name, description, hint] of MENU) {
    ctx.commands.register({
      name,
      description,
      ...(hint && { input: { hint } }),
      handler: ({ agent, rawInput }) => runCommand(agent as Commandable, name, rawInput),
    })
  }
}

/** Runs a message that is a command, and logs it as dsh logs its own. A path such as `/etc/hosts` is none. */
export function runTypedCommand(agent: Commandable, text: string): boolean {
  const [, name, args = ''] = /^\s*\/([\p{L}\p{N}_-]+)(\s.*)?$/su.exec(text) ?? []
  if (!name) return false
  const commandId = `hyper-${randomUUID()}`
  agent.session.append('command/run', { commandId, name, args, source: { kind: 'user' } })
  runCommand(agent, name, args)
    .then((result) => agent.session.append('command/done', { commandId, ...result }))
    .catch(() => {}) // The conversation was closed meanwhile.
  return true
}

async function runCommand(agent: Commandable, name: string, args: string): Promise<CommandResult> {
  try {
    agent.reveal()
    if (name === 'stop') agent.cancel({ kind: 'user' })
    const reply =
      name === 'compact' && !args.trim()
        ? ((await agent.link.call({ method: 'session.compress', params: {} })) as SlashResult)
        : await agent.link.submit('slash', `/${name}${args}`.trim())
    const title = /^title=(.+)$/.exec(reply?.text ?? '')?.[1]
    if (title) agent.ctx.get('sessionTitle')?.rename(agent.session, title)
    const text = reply && describe(reply)
    return { kind: 'success', ...(text && { text }) }
  } catch (error) {
    return { kind: 'error', text: explain(error) }
  }
}

function describe({ text, mode, session, title, queued, steered }: SlashResult): string | undefined {
  if (typeof text === 'string') return text
  if (mode) return `Now in ${mode} mode.`
  if (session) return `Now in hyper's session ${title || session}.`
  if (queued) return 'Queued.'
  return steered ? 'Sent to the running turn.' : undefined
}
