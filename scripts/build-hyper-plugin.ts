import { copyFile, mkdir, writeFile } from 'node:fs/promises'
import { build } from 'rolldown'
import manifest from '../package.json' with { type: 'json' }
import { HYPER_PACKAGE } from '../src/shared/hyper.ts'
import { buildBrowserHalf } from './build-plugin.ts'

const source = 'src/plugin/hyper'
const folder = 'out/hyper-plugin'

/** Builds the dsh bundle that `hyper install` copies into a home, and that only a hyper profile lists. */
export async function buildHyperPlugin(): Promise<void> {
  const bundleManifest = {
    name: HYPER_PACKAGE,
    version: manifest.version,
    description: 'Makes a dsh profile the shell for hyper, through the dsh-companion app.',
    license: manifest.license,
    type: 'module',
    exports: { '.': './index.js', './client': './client.js', './package.json': './package.json' },
    dsh: { bundle: { patch: './cordis.patch.yml' }, client: { platform: 'web', inject: [] } },
  }
  await mkdir(folder, { recursive: true })
  await Promise.all([
    build({
      input: `${source}/host/index.ts`,
      platform: 'node',
      transform: { target: 'node22' },
      output: { file: `${folder}/index.js`, format: 'esm', comments: false },
    }),
    buildBrowserHalf({ input: `${source}/browser/index.tsx`, packageName: HYPER_PACKAGE, file: `${folder}/client.js` }),
    copyFile(`${source}/cordis.patch.yml`, `${folder}/cordis.patch.yml`),
    writeFile(`${folder}/package.json`, `${JSON.stringify(bundleManifest, null, 2)}\n`),
  ])
}
