// What the provider stand-in makes of a request.
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http'
import sharp from 'sharp'

const apis = {
  openai: /\/chat\/completions$/,
  anthropic: /\/v1\/messages$/,
  minimax: /^\/v1\/coding_plan\/vlm$/,
  'minimax-search': /^\/v1\/coding_plan\/search$/,
  quota: /^\/v1\/token_plan\/remains$/,
  balance: /^\/account\/query_balance$/,
  models: /\/v1\/models$/,
  searxng: /^\/search$/,
}

export interface ProviderRequest {
  api: keyof typeof apis | 'unknown'
  url: string
  headers: IncomingHttpHeaders
  /** The parsed JSON. */
  body: ReturnType<typeof JSON.parse>
  key?: string
  model?: string
  /** All text of the messages, or the search query. */
  prompt: string
  images: Buffer[]
  /** True once the caller has hung up before the reply ended. */
  cancelled: boolean
  receivedAt: number
}

export function readRequest({ url = '', headers }: IncomingMessage, text: string): ProviderRequest {
  const { pathname, searchParams } = new URL(url, 'http://127.0.0.1')
  const body = text ? JSON.parse(text) : {}
  const parts = (body.messages ?? []).flatMap(partsOf)
  const pictures = parts.map((part) => part.image_url?.url ?? part.image_base64 ?? part.source?.data)
  const said = parts.flatMap((part) => part.text ?? []).join('\n')
  return {
    api: (Object.keys(apis).find((name) => apis[name].test(pathname)) ?? 'unknown') as ProviderRequest['api'],
    url,
    headers,
    body,
    key: (headers['x-api-key'] as string) ?? headers.authorization?.replace(/^Bearer /, ''),
    model: body.model,
    prompt: body.prompt ?? body.q ?? searchParams.get('q') ?? said,
    images: [...pictures, body.image_url].filter(Boolean).map((data) => Buffer.from(data.split(',').at(-1), 'base64')),
    cancelled: false,
    receivedAt: Date.now(),
  }
}

function partsOf({ content }) {
  if (typeof content === 'string') return [{ text: content }]
  return (content ?? []).flatMap((part) => (part.type === 'tool_result' ? partsOf(part) : [part]))
}

export function isPictureCheck({ prompt, images }: ProviderRequest) {
  return images.length === 1 && prompt.includes('vertical bands')
}

const colours = {
  red: [255, 0, 0],
  green: [0, 160, 0],
  blue: [0, 0, 255],
  yellow: [255, 255, 0],
  purple: [140, 0, 160],
  black: [0, 0, 0],
}

/** Names the colours along the middle of a picture, from its pixels alone. */
export async function readBands(picture: Buffer) {
  const { data, info } = await sharp(picture).removeAlpha().raw().toBuffer({ resolveWithObject: true })
  const row = Math.floor(info.height / 2) * info.width
  const names = Array.from({ length: info.width }, (_, x) =>
    Object.keys(colours).find((name) =>
      colours[name].every((value, c) => Math.abs(value - data[(row + x) * 3 + c]) < 60),
    ),
  )
  const solid = names.filter((name, x) => name && name === names[x + 8])
  return solid.filter((name, index) => name !== solid[index - 1]).join(', ')
}
