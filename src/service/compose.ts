import type { Core } from './core/index.ts'
import { createDsh, type Dsh } from './dsh/index.ts'
import type { History } from './history/history.ts'
import type { ImageStore } from './history/image-store.ts'
import { openHistory } from './history/index.ts'
import { createImageEngine } from './images/engine.ts'
import { createOcr } from './ocr/index.ts'
import { createPixels, type Pixels } from './pixels/index.ts'
import { createPluginLinks, type PluginLinks } from './plugin/index.ts'
import { createProviders, type Providers } from './providers/index.ts'
import { createSearch, type Search } from './search/index.ts'
import { createSecrets, type Secrets } from './secrets/index.ts'
import { createVision, type Vision } from './vision/index.ts'

export interface Service {
  core: Core
  secrets: Secrets
  engine: ReturnType<typeof createImageEngine>
  images: ImageStore
  history: History
  providers: Providers
  vision: Vision
  pixels: Pixels
  search: Search
  links: PluginLinks
  dsh: Dsh
  /** Begins a clean shutdown, once the current call has been answered. */
  stop: () => void
}

/** Wires the capabilities together. Each one puts off its heavy work until first use. */
export function composeService(core: Core, stop: () => void): Service {
  const secrets = createSecrets(core)
  const engine = createImageEngine(core)
  const { images, history, pins } = openHistory(core, engine)
  const providers = createProviders({ core, secrets, engine, history })
  const vision = createVision({ core, engine, images, history, pins, ocr: createOcr(core), chain: providers.vision })
  const pixels = createPixels({ core, engine, images, vision, chain: providers.vision, network: providers.network })
  const search = createSearch({ core, providers })
  const links = createPluginLinks({ core, providers })
  const dsh = createDsh({ core, secrets, links })
  return { core, secrets, engine, images, history, providers, vision, pixels, search, links, dsh, stop }
}
