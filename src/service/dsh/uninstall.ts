import type { Uninstalled } from '../../shared/api/dsh.ts'
import type { Service } from '../compose.ts'
import { disconnect } from './actions.ts'

export async function uninstall({ dsh }: Service, _purge: boolean): Promise<Uninstalled> {
  const disconnected: string[] = []
  for (const { path } of dsh.homes.all) if ((await disconnect(dsh, path)).changes.length > 0) disconnected.push(path)
  return { disconnected, purged: false }
}
