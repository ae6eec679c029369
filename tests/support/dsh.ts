// Real dsh, from tests/dsh, in the scratch home of `createCompanion()` and against a loopback model.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { execa } from 'execa'
import { serviceNode } from '../../src/client/runtime.ts'
import { startModelServer } from './model-server.ts'

const dshProgram = path.resolve(import.meta.dirname, '../dsh/node_modules/@deepseek-ai/dsh/lib/bin.js')
const PATIENCE_MS = 100_000

export const hasDsh = existsSync(dshProgram)

/** An image as `say` and `prompt` take it. */
export function imagePart(bytes, name = 'picture.png', mediaType = 'image/png') {
  return { type: 'image', mediaType, name, data: Buffer.from(bytes).toString('base64') }
}

/** Starts nothing but the model; `close` ends every dsh that is still running. */
export async function createDsh(companion, extraEnv = {}) {
  const model = await startModelServer()
  const running = new Set()
  const env = {
    ...companion.env,
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_API_KEY: 'sk-loopback',
    DEEPSEEK_BASE_URL: model.url,
    DEEPSEEK_SEARCH_BASE_URL: model.url,
    // Shared by all tests: compiling dsh is a large part of each boot.
    NODE_COMPILE_CACHE: path.resolve(import.meta.dirname, '../dsh/node_modules/.cache/compiled'),
    ...extraEnv,
  }

  /** Runs dsh with any arguments; resolves to execa's result whatever the exit code. */
  function run(args, options = {}) {
    const child = execa(serviceNode(), [dshProgram, ...args], {
      cwd: companion.work,
      extendEnv: false,
      reject: false,
      all: true,
      stdin: 'ignore',
      ...options,
      env: { ...env, ...options.env },
    })
    running.add(child)
    void child.finally(() => running.delete(child))
    return child
  }

  const stop = (child) => {
    child.kill()
    return child
  }

  return {
    model,
    env,
    run,
    /** One text task in the headless profile; the answer is in `stdout`. */
    headless: (task, options = {}) => run(['--profile', 'headless', task], { timeout: PATIENCE_MS, ...options }),
    /** Starts the web server and waits until it answers. Rejects with dsh's output if it exits instead. */
    async web({ profile = 'web', ...options } = {}) {
      const child = run(['--profile', profile, '--no-open', '--port', '0'], options)
      let output = ''
      let ended = false
      child.all.on('data', (chunk) => (output += chunk))
      void child.finally(() => (ended = true))
      const waitFor = async (what, find) => {
        for (const deadline = Date.now() + PATIENCE_MS; !ended && Date.now() < deadline; await sleep(25)) {
          const found = await find()
          if (found) return found
        }
        throw new Error(`dsh ${ended ? 'exited' : 'timed out'} before ${what}:\n${output}`)
      }
      const url = await waitFor('it listened', () => /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0])
      const web = driveWeb(url, companion.work, waitFor)
      await waitFor('it answered', () => web.rpc('session.list').catch(() => false))
      return { ...web, child, output: () => output, stop: () => stop(child) }
    },
    async close() {
      await Promise.all([...running].map(stop))
      model.close()
    },
  }
}

function driveWeb(url, cwd, waitFor) {
  /** Resolves to the call's value; rejects with dsh's error, whose `code` it carries. */
  async function rpc(method, payload = {}) {
    const response = await fetch(`${url}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    })
    if (!response.ok) throw new Error(`${method}: HTTP ${response.status}`)
    const { result } = await response.json()
    if (result.ok) return result.value
    throw Object.assign(new Error(`${method}: ${JSON.stringify(result.error)}`), { code: result.error.code })
  }

  /** A conversation by id, also one from before a restart. */
  function conversation(sessionId) {
    const events = async () =>
      (await rpc('session.history', { sessionId, maxMessages: 500 })).events.map(({ event }) => event)
    const turnEnds = async () => (await events()).filter(({ type }) => type === 'turn/end')
    const prompt = (...parts) => {
      const content = parts.map((part) => (typeof part === 'string' ? { type: 'text', text: part } : part))
      return rpc('session.prompt', { sessionId, mode: 'queue', content })
    }
    /** Runs `start`, and resolves to the reason with which the next turn ends, such as `{ kind: 'completed' }`. */
    async function turn(start) {
      const before = (await turnEnds()).length
      await start()
      return (await waitFor('the turn ended', async () => (await turnEnds())[before])).data.reason
    }
    return {
      id: sessionId,
      events,
      prompt,
      turn,
      /** One whole turn. Parts are strings and `imagePart`s. */
      say: (...parts) => turn(() => prompt(...parts)),
      cancel: () => rpc('session.cancel', { sessionId }),
    }
  }

  return {
    url,
    rpc,
    conversation,
    newConversation: async (options = {}) => conversation((await rpc('session.create', { cwd, ...options })).sessionId),
  }
}
