import { useTranslation } from 'react-i18next'
import type { ProviderInfo } from '../../shared/api/providers.ts'
import { useApi } from './queries.ts'

/** The vendor's name, unless the user gave the provider one of their own. */
export function nameOf({ id, kind, label }: ProviderInfo): string {
  return id === kind ? label : id
}

export function useProviderName(): (id: string) => string {
  const { t } = useTranslation()
  const { data: providers } = useApi('providers.list', {}, { staleTime: Infinity })
  return (id) => {
    const provider = providers?.find((known) => known.id === id)
    return id === 'ocr' ? t('onDevice') : provider ? nameOf(provider) : id
  }
}

/** The providers that may be given an image, in order; undefined while that is unknown. */
export function useReaders(): ProviderInfo[] | undefined {
  return useApi('providers.list', {}, { staleTime: Infinity }).data?.filter(
    ({ abilities, health }) => abilities.includes('vision') && health.state !== 'blocked' && health.state !== 'off',
  )
}
