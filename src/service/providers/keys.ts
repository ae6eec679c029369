import { randomUUID } from 'node:crypto'
import { bareKey, type KeyInfo, type KeyInput } from '../../shared/api/providers.ts'
import { hasCode, messageOf } from '../../shared/errors.ts'
import type { KeyReference, ProviderConfig } from '../../shared/settings/providers.ts'
import type { Core } from '../core/index.ts'
import type { Secrets } from '../secrets/index.ts'
import { ProviderFailure } from './failure.ts'
import type { Provider } from './provider.ts'

export type Lookup =
  | { value: string }
  | { state: Extract<KeyInfo['state'], 'missing' | 'locked' | 'other_origin'>; failure: ProviderFailure }

/** The providers' keys. Each is bound to an origin, which is also part of its name in the keychain. */
export class Keys {
  readonly #core: Core
  readonly #secrets: Secrets
  /** Spares the keychain a question per request, and keeps a key working when the keychain locks with the screen. */
  readonly #held = new Map<string, string>()
  #hasReadAll = false

  constructor(core: Core, secrets: Secrets) {
    this.#core = core
    this.#secrets = secrets
  }

  /** The keys that may be sent to the provider, in order; `[undefined]` for one that is called with none. */
  async usable(provider: Provider): Promise<(string | undefined)[]> {
    const found = await Promise.all(provider.config.keys.map((reference) => this.lookUp(provider, reference)))
    const values = found.flatMap((key) => ('value' in key ? key.value : []))
    if (values.length > 0) return [...new Set(values)]
    for (const key of found) if ('failure' in key) throw key.failure
    if (provider.needsKey) throw new ProviderFailure('key_missing', `It needs a key. ${howToSet(provider)}`)
    return [undefined]
  }

  /** False when it is plain, with no question to the keychain, that `usable` would fail. */
  mayExist({ id, config: { keys }, origin, needsKey }: Provider): boolean {
    const possible = (key: KeyReference): boolean =>
      key.origin === origin && (key.env ? Boolean(process.env[key.env]) : !this.isLost(id, key))
    return keys.length > 0 ? keys.some(possible) : !needsKey
  }

  /** Whether it was held in the memory of a service that has stopped since. */
  isLost(id: string, key: KeyReference): boolean {
    return Boolean(key.inMemory) && !this.#held.has(accountOf(id, key))
  }

  async lookUp(provider: Provider, reference: KeyReference): Promise<Lookup> {
    const missing = (why: string): ProviderFailure => new ProviderFailure('key_missing', `${why} ${howToSet(provider)}`)
    if (reference.origin !== provider.origin) {
      return {
        state: 'other_origin',
        failure: missing(`Its key was given for ${reference.origin}, and is not sent to ${provider.origin}.`),
      }
    }
    if (reference.env) return this.given({ env: reference.env })
    const account = accountOf(provider.id, reference)
    try {
      const value = this.#held.get(account) ?? (reference.inMemory ? undefined : await this.#readWithTheRest(account))
      if (value) return { value }
    } catch (error) {
      if (!hasCode(error, 'keychain_locked')) throw error
      return { state: 'locked', failure: new ProviderFailure('keychain_locked', messageOf(error)) }
    }
    const why = reference.inMemory
      ? 'Its key was held in memory, for want of a keychain, and was lost when the service stopped.'
      : 'Its key is not in the keychain, or the service cannot reach the keychain.'
    return { state: 'missing', failure: missing(why) }
  }

  /** A key that a caller has just supplied. */
  given(input: KeyInput): Lookup {
    const value = 'value' in input ? input.value : bareKey(process.env[input.env] ?? '')
    this.#core.redactor.add(value)
    if (/^[!-~]+$/.test(value)) return { value }
    const variable = 'env' in input ? input.env : undefined
    const message = value
      ? `The variable ${variable} holds spaces or other characters that no key has.`
      : `The service cannot see the variable ${variable}. Set it, run "dsh-companion stop", and start the service from where it is set.`
    return { state: 'missing', failure: new ProviderFailure('key_missing', message, { variable }) }
  }

  /** Always under a new name, so that a failure on the way leaves the key in use untouched. */
  async store({ id, origin }: Provider, input: KeyInput): Promise<KeyReference> {
    const reference = { id: randomUUID().slice(0, 8), origin }
    if ('env' in input) return { ...reference, env: input.env }
    const account = accountOf(id, reference)
    const place = await this.#secrets.set(account, input.value)
    this.#held.set(account, input.value)
    return place === 'memory' ? { ...reference, inMemory: true } : reference
  }

  async discard(id: string, references: KeyReference[]): Promise<void> {
    for (const reference of references.filter(({ env }) => !env)) {
      await this.#secrets.delete(accountOf(id, reference))
      this.#held.delete(accountOf(id, reference))
    }
  }

  /** Keeps a notice up for as long as a key is held in memory alone. */
  warnOfMemory(providers: ProviderConfig[]): void {
    const held = providers.filter(({ id, keys }) => keys.some((key) => key.inMemory && !this.isLost(id, key)))
    const subject = held.map(({ id }) => id).join(', ')
    if (!subject) return this.#core.events.clearNotice('keychain_missing')
    const message = `There is no keychain, so the key of ${subject} is held in memory and lost when the service stops. To keep a key, name an environment variable with --key-env.`
    this.#core.events.raiseNotice({ id: 'keychain_missing', code: 'keychain_missing', subject, message })
  }

  /** After a refusal the keychain is asked again, in case the key was changed there. */
  reread({ id, config }: Provider): void {
    for (const reference of config.keys) if (!reference.inMemory) this.#held.delete(accountOf(id, reference))
  }

  /** The first read starts the keychain's process, so the other keys come along and a backup does not wait for its own. */
  #readWithTheRest(account: string): Promise<string | undefined> {
    const reading = this.#read(account)
    if (this.#hasReadAll) return reading
    this.#hasReadAll = true
    for (const { id, keys } of this.#core.settings.current.providers) {
      const others = keys.filter(({ env, inMemory }) => !env && !inMemory).map((key) => accountOf(id, key))
      for (const other of others) if (other !== account) this.#read(other).catch(() => {})
    }
    return reading
  }

  async #read(account: string): Promise<string | undefined> {
    const value = await this.#secrets.get(account)
    if (value) this.#held.set(account, value)
    return value
  }
}

function accountOf(provider: string, { id, origin }: KeyReference): string {
  return `provider ${provider} key ${id} for ${origin}`
}

function howToSet({ id }: Provider): string {
  return `Give one in the window, or with "dsh-companion provider add ${id} --key-stdin".`
}
