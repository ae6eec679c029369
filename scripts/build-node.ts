// Bundles everything that runs outside Electron. Libraries are inlined, since that halves start-up time.
import { chmod, rm, writeFile } from 'node:fs/promises'
import { build, type InputOption } from 'rolldown'
import manifest from '../package.json' with { type: 'json' }
import { buildHyperPlugin } from './build-hyper-plugin.ts'
import { buildOcrAssets } from './build-ocr-assets.ts'
import { buildPlugin } from './build-plugin.ts'

async function bundle(dir: string, target: string, format: 'esm' | 'cjs', input: InputOption): Promise<void> {
  await rm(dir, { recursive: true, force: true })
  await build({
    input,
    platform: 'node',
    external: Object.keys(manifest.dependencies),
    transform: { target },
    // Chunks stay beside the entries: the app's root is found two folders up from any of them.
    output: { dir, format, chunkFileNames: '[name]-[hash].js', comments: false },
  })
  await writeFile(`${dir}/package.json`, JSON.stringify({ type: format === 'cjs' ? 'commonjs' : 'module' }))
}

await Promise.all([
  // CommonJS, since importing a built-in module also loads all that it would put off, such as a second HTTP client.
  bundle('out/cli', 'node20', 'cjs', { index: 'src/cli/index.ts' }),
  bundle('out/service', 'node24', 'esm', {
    index: 'src/service/index.ts',
    'image-worker': 'src/service/images/worker.ts',
    'ocr-worker': 'src/service/ocr/worker.ts',
    'keychain-worker': 'src/service/secrets/worker.ts',
  }),
  buildOcrAssets(),
  buildPlugin(),
  buildHyperPlugin(),
])
// npm marks a command as executable only when it first links it.
await chmod('out/cli/index.js', 0o755)
