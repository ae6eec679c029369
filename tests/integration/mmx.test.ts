// The real mmx-cli, installed by the real npm from a registry on loopback.
import { once } from 'node:events'
import { chmodSync, createReadStream, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import path from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { appRoot } from '../../src/client/runtime.ts'
import { createCompanion, filesHolding } from '../support/companion.ts'
import { textPicture } from '../support/pictures.ts'
import { errors, startProviderServer } from '../support/provider-server.ts'

const KEY = 'sk-cp-planted-0123456789abcdef'

/** Offers mmx-cli and undici, the one library that it does not bundle, packed from this checkout. */
async function startRegistry(folder) {
  const sources = { 'mmx-cli': 'node_modules/mmx-cli', undici: 'node_modules/mmx-cli/node_modules/undici' }
  const server = createServer((request, response) => {
    const name = request.url.slice(1)
    if (name.endsWith('.tgz')) return void createReadStream(path.join(folder, name)).pipe(response)
    const { version, bin } = JSON.parse(readFileSync(path.join(appRoot, sources[name], 'package.json'), 'utf8'))
    const dependencies = name === 'mmx-cli' ? { undici: '*' } : {}
    const release = { name, version, bin, dependencies, dist: { tarball: `${url}/${name}-${version}.tgz` } }
    response.end(JSON.stringify({ name, 'dist-tags': { latest: version }, versions: { [version]: release } }))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${server.address().port}`
  const folders = Object.values(sources).map((source) => path.join(appRoot, source))
  await execa('npm', ['pack', '--ignore-scripts', '--offline', ...folders], { cwd: folder })
  return { url, close: () => server.close() }
}

describe.skipIf(process.platform === 'win32')('mmx (needs a POSIX login shell)', () => {
  const app = createCompanion()
  const prefix = path.join(app.root, 'tools')
  const configFile = path.join(app.root, '.mmx', 'config.json')
  const commandLines = path.join(app.root, 'command-lines')
  let server, registry

  beforeAll(async () => {
    server = await startProviderServer({ text: 'A red door.' })
    registry = await startRegistry(app.work)
    // As for an app started from a desktop: only the login shell knows the folder.
    writeFileSync(path.join(app.root, '.profile'), `export PATH="${prefix}/bin:$PATH"\n`)
    writeFileSync(
      path.join(app.root, '.npmrc'),
      `registry=${registry.url}\nprefix=${prefix}\nupdate-notifier=false\naudit=false\n`,
    )
    Object.assign(app.env, { SHELL: '/bin/sh', HTTPS_PROXY: 'http://127.0.0.1:9', NO_PROXY: '127.0.0.1' })
  })
  beforeEach(() => server.reset())
  afterAll(async () => {
    await app.close()
    await server.close()
    registry.close()
  })

  test('is installed with progress, and found with no restart', async () => {
    expect(await app.json(['mmx', 'status'])).toEqual({ login: 'none', configFile, canInstall: true })
    const { stderr, stdout } = await app.ok(['mmx', 'install'])
    expect(stderr).toContain('mmx-cli')
    expect(stdout).toContain(`Installed: ${prefix}/bin/mmx`)
  })

  test('login gives mmx the key with no command line that holds it', async () => {
    const spy = path.join(app.root, 'spy')
    writeFileSync(spy, `#!/bin/sh\necho "$@" >> ${commandLines}\nenv >> ${commandLines}\nexec ${prefix}/bin/mmx "$@"\n`)
    chmodSync(spy, 0o755)
    await app.ok(['config', 'set', 'mmx.program', spy])
    await server.addTo(app, { id: 'direct', kind: 'minimax', key: { value: KEY } })

    expect((await app.ok(['mmx', 'login', 'direct'])).stdout).toContain('plain file')
    expect(JSON.parse(readFileSync(configFile, 'utf8'))).toEqual({
      api_key: KEY,
      region: 'global',
      base_url: server.origin,
    })
    expect(readFileSync(commandLines, 'utf8')).toContain('config set')
    expect(filesHolding(app.root, KEY)).toEqual([configFile])
    await app.ok(['provider', 'remove', 'direct'])
  })

  test('a login by OAuth serves as a provider, for pictures, search and quota', async () => {
    mkdirSync(path.dirname(configFile), { recursive: true })
    const oauth = { access_token: 'oauth-token', refresh_token: 'r', expires_at: '2099-01-01T00:00:00Z', region: 'cn' }
    writeFileSync(configFile, JSON.stringify({ oauth, base_url: server.origin }))
    expect(await app.json(['mmx', 'status'])).toMatchObject({ login: 'oauth', region: 'cn' })

    const { check } = await app.client.call('providers.save', { id: 'mmx', kind: 'mmx', coolDownSeconds: 0 })
    expect(check).toMatchObject({
      code: 'ok',
      quota: { windows: [{ remainingPercent: 80 }, { remainingPercent: 55 }] },
    })
    const prompt = '--help "$(touch gone)"\n第二行'
    const { stdout } = await app.ok(['describe', '-', `--prompt=${prompt}`], { input: await textPicture(['Hello']) })
    expect(stdout).toBe('A red door.')
    expect(server.calls.at(-1)).toMatchObject({ key: 'oauth-token', prompt, images: { length: 1 } })
    expect(existsSync(path.join(app.root, 'gone'))).toBe(false)
    expect((await app.json(['search', 'dsh'])).sources).toHaveLength(2)
  })

  test.for([
    [errors.minimax(1004, 'login fail'), 'bad_key'],
    [errors.minimax(1008, 'insufficient balance'), 'no_quota'],
    [errors.minimax(1002, 'rate limit exceeded'), 'rate_limited'],
  ])('its failures are classed by cause, not by its exit code (%#)', async ([reply, code]) => {
    server.always(reply)
    expect(await app.client.call('providers.test', { id: 'mmx' })).toMatchObject({ code })
  })
})
