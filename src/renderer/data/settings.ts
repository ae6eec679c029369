import { useQuery } from '@tanstack/react-query'
import type { Settings } from '../../shared/settings/index.ts'
import { call } from '../host/index.ts'
import { toastError } from '../ui/toast.tsx'
import { apiQuery, queryClient } from './queries.ts'

export const settingsQuery = { ...apiQuery('settings.get', {}), staleTime: Infinity }

/** For pages, which are drawn only once the settings have come. */
export function useSettings(): Settings {
  return useQuery(settingsQuery).data!
}

/** With no `value`, the default comes back. */
export async function saveSetting(key: string | string[], value: unknown): Promise<void> {
  queryClient.setQueryData(settingsQuery.queryKey, await call('settings.set', { key, value }))
}

/** For controls that apply at once. */
export function changeSetting(key: string | string[], value: unknown): void {
  saveSetting(key, value).catch(toastError)
}
