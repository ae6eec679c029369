import { lookup as resolve, promises as dns } from 'node:dns'
import { isIP, type LookupFunction } from 'node:net'
import { CompanionError, messageOf } from '../../shared/errors.ts'
import { assertImageSize } from '../../shared/limits.ts'
import type { Core } from '../core/index.ts'
import type { ImageFile } from '../images/types.ts'
import type { Incoming, Network } from '../network/index.ts'
import { isLoopback } from '../network/proxy.ts'
import { reachOf } from './addresses.ts'

const MAX_REDIRECTS = 5
const MAX_SECONDS = 60
const REDIRECTS = new Set([301, 302, 303, 307, 308])

function privateAddress(host: string): CompanionError {
  return new CompanionError(
    'forbidden',
    `${host} is a private address. To allow those, run "dsh-companion config set vision.allowPrivateUrls true".`,
  )
}

/** Judges the very addresses that the connection then uses, so a name cannot change its answer in between. */
const publicLookup: LookupFunction = (host, options, done) =>
  resolve(host, options, (error, found, family) => {
    const addresses = error ? [] : typeof found === 'string' ? [found] : found.map(({ address }) => address)
    done(addresses.some((address) => reachOf(address) !== 'public') ? privateAddress(host) : error, found, family)
  })

/** What `publicLookup` never sees: an address in the URL itself, and a name that a proxy resolves. */
async function assertPublic(url: URL, proxied: boolean): Promise<void> {
  const host = url.hostname.replace(/^\[(.*)\]$/, '$1')
  let addresses = isIP(host) ? [host] : []
  if (proxied && addresses.length === 0) {
    if (/^[^.]*\.?$|\.(localhost|local|internal|lan|home\.arpa)\.?$/.test(host)) throw privateAddress(host)
    // Behind a proxy, public names often do not resolve here.
    addresses = (await dns.lookup(host, { all: true }).catch(() => [])).map(({ address }) => address)
  }
  if (addresses.some((address) => reachOf(address) !== 'public')) throw privateAddress(host)
}

function parseUrl(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href)
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url
  throw base
    ? new CompanionError('image_download_failed', `${base.host} redirected to something that is not an http(s) URL.`)
    : new CompanionError('invalid_request', 'An image URL must start with http:// or https://.')
}

async function readBody({ headers, body }: Incoming, name: string): Promise<Buffer> {
  assertImageSize(Number(headers['content-length'] ?? 0), name)
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of body as AsyncIterable<Buffer>) {
    assertImageSize((size += chunk.length), name)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

export async function download(
  core: Core,
  network: Network,
  { url: given, typedByUser }: { url: string; typedByUser?: boolean },
  cancel: AbortSignal,
): Promise<ImageFile> {
  const { localOnly, vision } = core.settings.current
  const first = parseUrl(given)
  // Never the query or the password, which may grant access.
  const name = `${first.host}${first.pathname}`.slice(0, 300)
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(MAX_SECONDS * 1000)])

  async function follow(url: URL, redirects: number): Promise<Buffer> {
    if (localOnly && !isLoopback(url)) {
      throw new CompanionError('local_only', `"This machine only" is on, so nothing is fetched from ${url.host}.`)
    }
    // The user chose the host that they typed, but not where it redirects to.
    const trusted = vision.allowPrivateUrls || (typedByUser && url.hostname === first.hostname)
    if (!trusted) await assertPublic(url, network.proxyFor(url) !== undefined)
    const lookup = trusted ? undefined : publicLookup
    const response = await network.request(url, { signal, lookup, headers: { accept: 'image/*, */*;q=0.5' } })
    const { statusCode, headers, body } = response
    try {
      if (statusCode === 200) return await readBody(response, name)
    } finally {
      body.on('error', () => {}).destroy()
    }
    if (!REDIRECTS.has(statusCode) || typeof headers.location !== 'string') throw new Error(`HTTP ${statusCode}`)
    if (redirects === MAX_REDIRECTS) throw new Error(`more than ${MAX_REDIRECTS} redirects`)
    return follow(parseUrl(headers.location, url), redirects + 1)
  }

  try {
    return { name, data: await follow(first, 0) }
  } catch (cause) {
    cancel.throwIfAborted()
    const refusal = [cause, (cause as Error).cause].find((error) => error instanceof CompanionError)
    const reason = signal.aborted ? `it took more than ${MAX_SECONDS} s` : messageOf(cause)
    throw refusal ?? new CompanionError('image_download_failed', `Could not download ${name}: ${reason}.`, { cause })
  }
}
