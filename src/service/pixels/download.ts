import { CompanionError } from '../../shared/errors.ts'
import type { Core } from '../core/index.ts'
import type { ImageFile } from '../images/types.ts'

export function download(_core: Core, _request: { url: string }, _signal: AbortSignal): Promise<ImageFile> {
  return Promise.reject(new CompanionError('image_download_failed', 'Image URLs are not supported.'))
}
