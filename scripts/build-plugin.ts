import { createHash } from 'node:crypto'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { build } from 'rolldown'
import manifest from '../package.json' with { type: 'json' }
import { PLUGIN_PACKAGE } from '../src/shared/plugin.ts'

const folder = 'out/plugin'

/** Builds the folder that `connect` copies into a dsh home, and that `dsh plugin add` takes as a bundle. */
export async function buildPlugin(): Promise<void> {
  await mkdir(folder, { recursive: true })
  await Promise.all([
    build({
      input: 'src/plugin/host/index.ts',
      platform: 'node',
      transform: { target: 'node22' },
      output: { file: `${folder}/index.js`, format: 'esm', comments: false },
    }),
    buildBrowserHalf({
      input: 'src/plugin/browser/index.tsx',
      packageName: PLUGIN_PACKAGE,
      file: `${folder}/client.js`,
    }),
    // Not the id of the row that `connect` writes: dsh does not start with one id twice.
    writeFile(
      `${folder}/cordis.patch.yml`,
      `- insert:\n    - id: dsh-companion-bundle\n      name: ${PLUGIN_PACKAGE}\n`,
    ),
  ])
  const digest = createHash('sha256')
  for (const half of ['index.js', 'client.js']) digest.update(await readFile(`${folder}/${half}`))
  const pluginManifest = {
    name: PLUGIN_PACKAGE,
    version: manifest.version,
    build: digest.digest('hex').slice(0, 16),
    description: 'Connects DeepSeek Harness to the dsh-companion app.',
    license: manifest.license,
    type: 'module',
    main: 'index.js',
    exports: { '.': './index.js', './client': './client.js', './package.json': './package.json' },
    dsh: { bundle: { patch: './cordis.patch.yml' }, client: { platform: 'web', inject: [] } },
  }
  await writeFile(`${folder}/package.json`, `${JSON.stringify(pluginManifest, null, 2)}\n`)
}

interface BrowserHalf {
  /** A module that exports `apply`. React comes from dsh's page. */
  input: string
  packageName: string
  file: string
}

/** Wraps a module for dsh's loader. A throw while it loads or starts would replace dsh's whole page with an error. */
export async function buildBrowserHalf({ input, packageName, file }: BrowserHalf): Promise<void> {
  const id = JSON.stringify(packageName)
  const banner = `window.__ModuleLoader__.load({ id: ${id}, factory(require) {
const exports = {}
const report = (error) => console.error(${id}, error)
try {`
  const footer = `} catch (error) { report(error); return { apply() {} } }
return { ...exports, apply(ctx) { try { exports.apply(ctx) } catch (error) { report(error) } } }
} })`
  await build({
    input,
    platform: 'browser',
    external: ['react', 'react/jsx-runtime'],
    transform: { target: 'es2022', jsx: 'react-jsx' },
    // `?raw` is how the type checker knows that a style sheet comes as text.
    plugins: [
      {
        name: 'raw-styles',
        resolveId(id, importer) {
          return id.endsWith('.css?raw') ? this.resolve(id.replace('?raw', ''), importer) : null
        },
      },
    ],
    moduleTypes: { '.css': 'text' },
    output: { file, format: 'cjs', comments: false, postBanner: banner, postFooter: footer },
  })
}
