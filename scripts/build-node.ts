// Bundles everything that runs outside Electron. Libraries are inlined, since that halves start-up time.
import { rm } from 'node:fs/promises'
import { build, type InputOption } from 'rolldown'
import manifest from '../package.json' with { type: 'json' }
import { buildHyperPlugin } from './build-hyper-plugin.ts'
import { buildOcrAssets } from './build-ocr-assets.ts'
import { buildPlugin } from './build-plugin.ts'

async function bundle(dir: string, target: string, input: InputOption): Promise<void> {
  await rm(dir, { recursive: true, force: true })
  await build({
    input,
    platform: 'node',
    external: Object.keys(manifest.dependencies),
    transform: { target },
    // Chunks stay beside the entries: the app's root is found two folders up from any of them.
    output: { dir, format: 'esm', chunkFileNames: '[name]-[hash].js', comments: false },
  })
}

await Promise.all([
  bundle('out/cli', 'node20', { index: 'src/cli/index.ts' }),
  bundle('out/service', 'node24', {
    index: 'src/service/index.ts',
    'image-worker': 'src/service/images/worker.ts',
    'ocr-worker': 'src/service/ocr/worker.ts',
  }),
  buildOcrAssets(),
  buildPlugin(),
  buildHyperPlugin(),
])
