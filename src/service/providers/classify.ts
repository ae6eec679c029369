import type { ProviderKind } from '../../shared/settings/providers.ts'
import { ProviderFailure, type Reason } from './failure.ts'

export interface ErrorReply {
  kind: ProviderKind
  status: number
  /** Parsed JSON, or the text when it is none. */
  body: unknown
  retryAfter?: string
}

interface ErrorFields {
  code?: unknown
  type?: unknown
  status?: unknown
  message?: unknown
  msg?: unknown
  detail?: unknown
}

interface ErrorBody extends ErrorFields {
  error?: ErrorFields | string | null
  base_resp?: { status_code?: number; status_msg?: string }
  choices?: unknown
  data?: unknown
}

type Codes = Partial<Record<Reason, (string | number)[]>>

const minimaxCodes: Codes = {
  bad_key: [1004, 2049],
  rate_limited: [1002, 1039, 1041, 2045],
  no_quota: [1008, 1028, 1030, 2038, 2056, 2061],
  moderation: [1026, 1027],
  bad_input: [2013],
}

const codesByKind: Partial<Record<ProviderKind, Codes>> = {
  zhipu: {
    bad_key: [1000, 1001, 1002, 1003, 1004],
    rate_limited: [1302, 1303, 1305],
    no_quota: [1113, 1304, 1308, 1310],
    moderation: [1301],
    unknown_model: [1211],
  },
  // For these two `insufficient_quota` is a limit per minute; for OpenAI it is the bill.
  dashscope: { rate_limited: ['insufficient_quota'] },
  sensenova: { rate_limited: ['insufficient_quota'], unknown_model: [7] },
}

/** Tried in order, on the error's code, type and message together. */
const wordings: [RegExp, Reason][] = [
  [/data_inspection_failed|content[_ ](filter|policy)|moderation|flagged/i, 'moderation'],
  [/insufficient[_ ](quota|balance|credits)|arrearage|credit balance|FreeTierOnly/i, 'no_quota'],
  [/invalid[_ -](x-)?api[_ -]?key|valid api key|api key (not valid|expired)|authentication_error/i, 'bad_key'],
  [/rate_limit_error/, 'rate_limited'],
  [/(not|n't|no endpoints found that) support (image|vision|multi-?modal)(s|_url| input| content|\.|$)/i, 'cannot_see'],
  [/(image input|image_url|vision) (is )?(not|only) supported|unknown variant .image_url/i, 'cannot_see'],
  [/not a (multi-?modal|vision|vl) model/i, 'cannot_see'],
  [
    /model_not_found|\bmodel\b.{0,80}(not found|not exist)|(unknown|invalid|not a valid) model|not_found_error +model/i,
    'unknown_model',
  ],
]

/** SenseNova gives the same codes for both, so only its message tells a passing limit from a spent allowance. */
const limitWordings: [RegExp, Reason][] = [
  [/entitlement exhausted/i, 'no_quota'],
  [/\b(tpm|rpm|rps)\b/i, 'rate_limited'],
]

const headlines: Partial<Record<Reason, string>> = {
  bad_key: 'The key was refused',
  no_quota: 'The quota or balance is spent',
  rate_limited: 'Too many requests',
  moderation: "The provider's content filter refused it",
  bad_input: 'The request was refused',
  cannot_see: 'The model does not take images',
  unknown_model: 'The model is unknown, or not open to this key',
  wrong_address: 'No such API is at this address',
}

const QUOTE_LENGTH = 300

/** Whether a body that came with HTTP 200, or inside a stream, is an error all the same. */
export function isErrorBody(body: unknown): boolean {
  const { error, base_resp: minimax, code, choices, data } = unwrap(body)
  return Boolean(error || minimax?.status_code || (code && !choices && !data))
}

/** The one place where a provider's error gets its class. `clean` hides keys, which must happen before the cut. */
export function classify(
  { kind, status, body, retryAfter }: ErrorReply,
  clean: (text: string) => string,
): ProviderFailure {
  const whole = unwrap(body)
  const minimax = whole.base_resp?.status_code ? whole.base_resp : undefined
  const error = typeof whole.error === 'string' ? { message: whole.error } : (whole.error ?? whole)
  const code = asText(minimax?.status_code ?? error.code)
  const message =
    asText(minimax?.status_msg ?? error.message ?? whole.msg ?? whole.detail) ||
    (typeof body === 'string' ? gistOf(body) : JSON.stringify(body))
  const words = [code, asText(error.type), asText(error.status), message].join(' ').slice(0, 2000)
  // OpenRouter and Gemini repeat the HTTP status as the code, also where the real status is 200.
  const meant = status < 300 && /^[45]\d\d$/.test(code) ? Number(code) : status

  const reason =
    (meant === 429 ? byWording(limitWordings, words) : undefined) ??
    byCode(minimax ? minimaxCodes : codesByKind[kind], code) ??
    (meant === 401 ? 'bad_key' : undefined) ??
    byWording(wordings, words) ??
    byStatus(meant, typeof body !== 'string', words)
  const source = [status >= 300 && `HTTP ${status}`, code && `code ${code}`].filter(Boolean).join(', ')
  const quote = clean(message).replaceAll(/\s+/g, ' ').trim().slice(0, QUOTE_LENGTH).toWellFormed()
  const text = `${headlines[reason] ?? 'The provider failed'}${source && ` (${clean(source).slice(0, 100)})`}${quote ? `: ${quote}` : '.'}`
  return new ProviderFailure(reason, text, { retryAfterMs: toDelay(retryAfter) })
}

function byCode(codes: Codes = {}, code: string): Reason | undefined {
  return (Object.keys(codes) as Reason[]).find((reason) => codes[reason]?.map(String).includes(code))
}

function byWording(table: [RegExp, Reason][], words: string): Reason | undefined {
  return table.find(([pattern]) => pattern.test(words))?.[1]
}

function byStatus(status: number, isJson: boolean, words: string): Reason {
  if (status === 402) return 'no_quota'
  if (status === 429) return 'rate_limited'
  if (status === 404 || status === 405) return 'wrong_address'
  if (status === 403) {
    // A firewall's page or a blocked country says nothing about the key.
    if (!isJson || /country|region|location/i.test(words)) return 'server'
    return /model/i.test(words) ? 'unknown_model' : 'bad_key'
  }
  return status >= 400 && status < 500 && status !== 408 ? 'bad_input' : 'server'
}

/** Gemini wraps its error in an array. */
function unwrap(body: unknown): ErrorBody {
  const first: unknown = Array.isArray(body) ? body[0] : body
  return typeof first === 'object' && first !== null ? first : {}
}

/** An error page starts with styles and scripts, and says what is wrong in its title. */
function gistOf(page: string): string {
  return /<title>([^<]+)/i.exec(page)?.[1] ?? page.replaceAll(/<[^<>]*>/g, ' ')
}

function asText(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : ''
}

/** `Retry-After` is seconds or a date. */
function toDelay(header: string | undefined): number | undefined {
  if (!header) return undefined
  const delay = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000
  return delay > 0 ? delay : undefined
}
