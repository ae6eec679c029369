// A stand-in for `hyper --sidecar`, written from its protocol. It refuses what hyper refuses.
// Turns are scripted by their prompt (hyper-turns.ts). Every line it receives is recorded for tests to read.
import { randomUUID } from 'node:crypto'
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { parseArgs } from 'node:util'
import { playTurn } from './hyper-turns.ts'

const { values: flags } = parseArgs({
  options: { sidecar: { type: 'boolean' }, workspace: { type: 'string' }, session: { type: 'string' } },
})
if (!flags.sidecar || !existsSync(flags.workspace) || !flags.session) throw new Error('wrong arguments')

const home = path.join(homedir(), '.grok-hyper')
const store = path.join(home, 'sessions')
mkdirSync(store, { recursive: true })
const fileOf = (id) => path.join(store, `${id}.json`)
const load = (id) => JSON.parse(readFileSync(fileOf(id), 'utf8'))
const save = (record) => writeFileSync(fileOf(record.id), JSON.stringify(record))
const stored = () => readdirSync(store).map((file) => load(path.parse(file).name))

const MODES = ['chat', 'agent', 'think', 'code']
const HELD = Symbol('the reply comes when the turn ends')
const queue = []
const steers = []
let session
let turn
let busyPolicy = 'interrupt'

const write = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
const emit = (params) => write({ method: 'event.append', params })
const reply = (id, body) => id !== undefined && write({ id, ...body })

function refuse(code, message) {
  throw Object.assign(new Error(message), { code })
}
const needOpen = () => session ?? refuse(-32600, 'session not open')
const needIdle = () => turn && refuse(-32603, 'turn in progress')

function enter(id, fields = {}) {
  if (existsSync(fileOf(id))) return (session = load(id))
  session = { mode: 'agent', workspace: flags.workspace, channel: 'sidecar', prompts: [], ...fields, id }
  save(session)
  emit({ type: 'session/start', id, workspace: session.workspace, mode: session.mode, channel: 'sidecar' })
  return session
}

function readMessage({ prompt, text, content_parts: parts = [] }) {
  const fields = { text: 'text', image: 'image_url', video: 'video_url', audio: 'audio_url', file: 'file_url' }
  for (const part of parts) {
    const value = part[fields[part.type]] ?? (part.type === 'image' ? part.url : undefined)
    if (typeof value !== 'string') refuse(-32602, `invalid content part: ${part.type}`)
  }
  const message = { text: prompt ?? text ?? '', media: parts.filter(({ type }) => type !== 'text') }
  if (typeof message.text !== 'string') refuse(-32602, 'invalid type for prompt')
  if (!message.text.trim() && message.media.length === 0) refuse(-32602, 'prompt is required')
  return message
}

async function runTurn(message, id) {
  const { signal } = (turn = new AbortController())
  session.prompts.push(message.text)
  save(session)
  emit({ type: 'user', text: message.text })
  try {
    const reason = await playTurn(message, { emit, signal, steers, session, workspace: flags.workspace })
    if (reason !== null) emit({ type: 'stop', reason: reason ?? 'stop' })
    reply(id, { result: { ok: true, aborted: false } })
  } catch (error) {
    emit({ type: 'stop', reason: signal.aborted ? 'aborted' : error.message })
    if (signal.aborted) reply(id, { result: { ok: true, aborted: true } })
    else reply(id, { error: { code: -32603, message: error.message } })
  }
  turn = undefined
  const next = steers.length > 0 ? { message: { text: steers.shift(), media: [] } } : queue.shift()
  if (next) void runTurn(next.message, next.id)
}

function send(message, id, policy) {
  needOpen()
  if (!turn) void runTurn(message, id)
  else if (policy === 'queue') return { queued: true, n: queue.push({ message }) }
  else if (policy === 'steer') return steers.push(message.text) && { steered: true }
  else {
    queue.unshift({ message, id })
    turn.abort()
  }
  return HELD
}

function slash({ text }, id) {
  needOpen()
  const [name, ...words] = String(text).trim().split(/\s+/)
  const [word] = words
  if (name === '/busy' && ['interrupt', 'queue', 'steer'].includes(word)) return { text: `busy=${(busyPolicy = word)}` }
  if (name === '/status') return methods['session.status']()
  if (name === '/version') return { text: 'hyper 0.0.0' }
  if (name === '/title' && word) return methods['session.title']({ title: words.join(' ') })
  if (name === '/new') return methods['session.new']({})
  if (name === '/resume') return methods['session.resume']({ search: word })
  if (name === '/retry') return send({ text: session.prompts.at(-1), media: [] }, id, 'queue')
  if (name === '/think' || name === '/fast') {
    emit({ type: 'policy', enabled: name === '/think', effort: null, reason: 'slash' })
    return { text: `thinking ${name === '/think' ? 'on' : 'off'}` }
  }
  if (name === '/stop') {
    turn?.abort()
    return { cleared: queue.splice(0).length }
  }
  if (name !== '/mode' || !MODES.includes(word)) refuse(-32602, `unknown slash command: ${text}`)
  needIdle()
  const from = session.id
  enter(randomUUID(), { ...session, mode: word })
  emit({ type: 'session/fork', from_id: from })
  return { session: session.id, mode: word }
}

const matching = (search = '') => stored().filter(({ id, title = '' }) => `${id} ${title}`.includes(search))

const methods = {
  'session.open'({ session: id = flags.session, workspace = flags.workspace, mode = 'agent' }) {
    if (!MODES.includes(mode)) refuse(-32602, `unknown mode: ${mode}`)
    return { session: enter(id, { workspace, mode }).id, channel: 'sidecar' }
  },
  'session.list': ({ search }) => ({
    sessions: matching(search).map(({ prompts, ...row }) => ({ ...row, mtime: 1, events: prompts.length })),
  }),
  'session.resume'({ session: id, search }) {
    needIdle()
    const [found] = matching(id ?? search)
    return found ? { session: enter(found.id).id, title: found.title ?? '' } : { text: 'No matching session.' }
  },
  'session.new'({ title = '' }) {
    needIdle()
    const from = session?.id
    return { session: enter(randomUUID(), { title }).id, from, title }
  },
  'session.title'({ title, session: id = session?.id }) {
    if (!title) refuse(-32602, 'title is required')
    save(Object.assign(id === session?.id ? session : load(id), { title }))
    return { text: `title=${title}` }
  },
  'session.delete'({ session: one, sessions: ids = one ? [one] : [] }) {
    if (ids.length === 0) refuse(-32602, 'session is required')
    if (ids.includes(session?.id)) needIdle()
    const deleted = ids.filter((id) => existsSync(fileOf(id)))
    for (const id of deleted) rmSync(fileOf(id))
    if (ids.includes(session?.id)) enter(randomUUID())
    return { deleted, session: session?.id ?? flags.session }
  },
  'session.status': () => ({ text: `mode=${session?.mode}\nsession=${session?.id}\nbusy=${busyPolicy}` }),
  'session.history': () => ({ text: session?.prompts.join('\n') ?? '' }),
  'session.context': () => ({ text: 'context 1%' }),
  'session.compress'() {
    emit({ type: 'session/compact', until_seq: 1, keep_user_seq: 1, summary: 'earlier', index: 1 })
    return { text: 'Compacted.' }
  },
  'session.subagent'({ id }) {
    if (!id) refuse(-32602, 'id is required')
    return { id, description: '', type: '', status: null, summary: '', key_paths: [], error: null, events: [] }
  },
  'session.user_edit'({ path: file }) {
    needOpen()
    if (!file) refuse(-32602, 'path is required')
    emit({ type: 'user', text: `<tool_response>\n[user-edited] ${file}\n</tool_response>` })
    return { path: file }
  },
  slash,
  'turn.start': (params, id) => needOpen() && send(readMessage(params), id, busyPolicy),
  'turn.queue': (params, id) => send(readMessage(params), id, 'queue'),
  'turn.steer': (params, id) => send(readMessage(params), id, 'steer'),
  'turn.abort': () => turn?.abort() ?? {},
  'channel.list': () => ({ channels: [] }),
  'channel.inbound'(params, id) {
    const texts = (params.content_parts ?? []).filter(({ type }) => type === 'text').map(({ text }) => text)
    const text = texts.length > 0 ? texts.join('\n') : (params.text ?? params.prompt ?? '')
    if (text.startsWith('/')) return slash({ text }, id)
    return needOpen() && send(readMessage({ ...params, prompt: text }), id, busyPolicy)
  },
}

function parse(line) {
  try {
    return JSON.parse(line)
  } catch {
    return undefined
  }
}

function serve(line) {
  const { jsonrpc, id, method, params = {} } = parse(line) ?? {}
  if (jsonrpc === undefined || typeof method !== 'string') {
    return write({ id: null, error: { code: -32700, message: 'parse error' } })
  }
  if (!method) return write({ id: null, error: { code: -32600, message: 'method is required' } })
  const entry = { pid: process.pid, startedFor: flags.session, method, params }
  appendFileSync(path.join(home, 'received.jsonl'), `${JSON.stringify(entry)}\n`)
  try {
    if (jsonrpc !== '2.0') refuse(-32600, 'jsonrpc must be "2.0"')
    if (!Object.hasOwn(methods, method)) refuse(-32601, `method not found: ${method}`)
    if (Array.isArray(params)) refuse(-32602, 'params must be an object')
    const result = methods[method](params, id)
    if (result !== HELD) reply(id, { result: { ok: true, ...result } })
  } catch ({ code, message }) {
    reply(id, { error: { code: Number.isInteger(code) ? code : -32603, message } })
  }
}

let pending = ''
for await (const chunk of process.stdin.setEncoding('utf8')) {
  const lines = (pending + chunk).split('\n')
  pending = lines.pop()
  for (const line of lines) if (line.trim()) serve(line)
}
if (!globalThis.deaf) process.exit(0)
