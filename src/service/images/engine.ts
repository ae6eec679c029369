import type { Core } from '../core/index.ts'
import type { ImageEngine } from './types.ts'

export function createImageEngine(_core: Core): ImageEngine {
  return {} as ImageEngine
}
