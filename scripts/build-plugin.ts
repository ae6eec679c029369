import { mkdir, writeFile } from 'node:fs/promises'
import { build } from 'rolldown'
import manifest from '../package.json' with { type: 'json' }

const folder = 'out/plugin'

/** Builds the folder that `connect` copies into a dsh home. */
export async function buildPlugin(): Promise<void> {
  await mkdir(folder, { recursive: true })
  await build({
    input: 'src/plugin/host/index.ts',
    platform: 'node',
    output: { file: `${folder}/index.js`, format: 'esm', comments: false },
  })
  const pluginManifest = {
    name: 'dsh-companion-plugin',
    version: manifest.version,
    license: manifest.license,
    type: 'module',
    main: 'index.js',
    exports: { '.': './index.js', './package.json': './package.json' },
  }
  await writeFile(`${folder}/package.json`, `${JSON.stringify(pluginManifest, null, 2)}\n`)
}
