// What the stand-in sidecar does in a turn, chosen by the first word of the prompt. Any other prompt is repeated.
import { spawn } from 'node:child_process'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

/** Resolves to the reason in `stop`: undefined for the usual one, null to send no `stop` at all. */
export async function playTurn({ text, media }, { emit, signal, steers, session, workspace }) {
  const delta = (channel, piece, more = {}) => emit({ type: 'delta', channel, text: piece, delta: true, ...more })
  const reset = (more = {}) => delta('content', '', { reset: true, ...more })
  const stream = (channel, whole) => whole.split(/(?<= )/).forEach((word) => delta(channel, word))
  const usage = { prompt_tokens: 120, completion_tokens: 30, cached_tokens: 100, decode_tok_s: 50.5 }
  const say = (content) => {
    stream('content', content)
    emit({ type: 'assistant', content, ...usage, later_field: [1] })
  }
  const callTool = (reasoning) => {
    stream('reasoning', reasoning)
    stream('content', 'Withdrawn words')
    reset({ content_only: true })
    const call = { id: 'call_0', type: 'function', function: { name: 'Shell', arguments: '{"command":"ls -1"}' } }
    emit({ type: 'assistant', content: '', reasoning, tool_calls: [call], ...usage })
  }
  const finishTool = () => {
    emit({ type: 'tool/lifecycle', run_id: 'r', turn_id: 't', phase: 'end', at_ms: 1, tool_call_id: 'call_0' })
    emit({ type: 'tool', tool_call_id: 'call_0', name: 'Shell', output: 'notes.md\nplan.md' })
    const heard = steers.splice(0)
    for (const steer of heard) emit({ type: 'user', text: steer })
    reset()
    return heard
  }
  /** Until the test creates the file `go` in the workspace. */
  const gate = async () => {
    while (!existsSync(path.join(workspace, 'go'))) await sleep(10, undefined, { signal })
    rmSync(path.join(workspace, 'go'))
  }
  const forever = () => new Promise(() => setInterval(() => {}, 1000))

  // hyper echoes the message again as it stores it.
  emit({ type: 'user', text, media: media.map(({ mime }) => ({ kind: 'image', mime, url: 'media/1.png' })) })
  emit({ type: 'run', run_id: 'r', turn_id: 't', phase: 'start', at_ms: 0 })
  reset()
  delta('reasoning', 'Connecting to the model…')

  const scripts = {
    look() {
      callTool('The user sent a picture, so I will list the folder first.')
      finishTool()
      say(`I got **${media.length}** image(s), and the folder holds \`notes.md\` and \`plan.md\`.`)
    },
    async work() {
      callTool('This takes a while.')
      await gate()
      say(`Done; steered by [${finishTool().join(', ')}].`)
    },
    async talk() {
      stream('content', 'So far ')
      await gate()
      delta('content', 'so good.')
      emit({ type: 'assistant', content: 'So far so good.' })
    },
    async retract() {
      stream('content', 'First try')
      reset()
      stream('content', 'Second try')
      await gate()
    },
    search() {
      emit({ type: 'tool', tool_call_id: 'server-search', name: 'web_search', output: 'weather' })
      say('Sunny.')
    },
    recall: () => say(`${session.mode}: ${session.prompts.slice(0, -1).join(' | ')}`),
    env: () => say(Object.keys(process.env).join(' ')),
    emit: () => JSON.parse(text.slice('emit '.length)).forEach((event) => emit(event)),
    fail() {
      throw new Error('HTTP 429: out of credit')
    },
    limit: () => 'iteration limit reached',
    nostop: () => say('No stop follows.') ?? null,
    async crash() {
      callTool('About to crash.')
      process.stdout.write('', () => process.stderr.write('thread panicked at turn.rs\n', () => process.exit(101)))
      await forever()
    },
    async garble() {
      stream('content', 'Half an answer')
      process.stdout.write('{"jsonrpc":"2.0","method":"event.app\n')
      await forever()
    },
    /** Starts a command, then heeds neither an abort nor the end of its input. */
    async hang() {
      globalThis.deaf = true
      const { pid } = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60_000)'], { stdio: 'ignore' })
      writeFileSync(path.join(workspace, 'command.pid'), String(pid))
      stream('content', 'Stuck')
      await sleep(60_000)
      process.exit(1)
    },
  }
  const [word] = text.split(/\s/)
  return Object.hasOwn(scripts, word) ? scripts[word]() : say(`You said: ${text}`)
}
