import type { Core } from '../core/index.ts'
import type { ImageStore } from '../history/image-store.ts'
import type { Engine } from '../images/engine.ts'
import type { Network } from '../network/index.ts'
import type { VisionChain } from '../providers/types.ts'
import type { Vision } from '../vision/index.ts'

export interface PixelParts {
  core: Core
  engine: Engine
  images: ImageStore
  vision: Vision
  chain: VisionChain
  network: Network
}
