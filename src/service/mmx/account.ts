import { CompanionError } from '../../shared/errors.ts'
import type { Providers } from '../providers/index.ts'

export interface MmxAccount {
  key: string
  region: string
  /** Only for an address of the user's own. */
  baseUrl?: string
}

/** What mmx needs to use the same account as one of our providers. */
export async function accountOf({ parts }: Providers, id: string): Promise<MmxAccount> {
  const { provider } = parts.roster.get(id)
  if (provider.kind !== 'minimax') throw new CompanionError('invalid_request', `${id} is not a MiniMax provider.`)
  const [key] = await parts.keys.usable(provider).catch(() => [])
  if (!key) throw new CompanionError('key_missing', `${id} has no key that can be read now.`)
  return { key, region: provider.region ?? 'global', baseUrl: provider.config.baseUrl && provider.baseUrl }
}
