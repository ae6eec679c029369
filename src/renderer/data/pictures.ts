import { useQuery, type UseQueryResult } from '@tanstack/react-query'
import type { ImageView } from '../../shared/api/images.ts'
import { imageBlob } from '../host/index.ts'
import { afterPaint } from '../ui/after-paint.ts'

export function usePicture(id: string, view: ImageView): UseQueryResult<Blob> {
  return useQuery({
    queryKey: ['picture', id, view],
    queryFn: async ({ signal }) => {
      if (view === 'thumbnail') await afterPaint()
      return imageBlob(id, view, signal)
    },
    staleTime: Infinity,
    gcTime: 30_000,
  })
}
