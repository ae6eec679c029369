import * as fs from 'node:fs'
import path from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { builtFile } from '../../src/client/runtime.ts'
import { createCompanion } from '../support/companion.ts'
import { dshHomeAt, filesUnder, homeMaker, PATCH, PLUGIN } from '../support/dsh-home.ts'

const companion = createCompanion()
const { client } = companion
const newHome = homeMaker(companion)
const posix = process.platform !== 'win32'
const MINE = '\uFEFF# 我的配置\r\n- id: web # mine\r\n  disabled: !!js "1 > 2"'

const connect = (home) => client.call('dsh.connect', { home: home.root })
const disconnect = (home) => client.call('dsh.disconnect', { home: home.root })
const stateOf = async (home) => (await client.call('dsh.homes', {})).find(({ path }) => path === home.root)

beforeAll(() => companion.start())
afterAll(() => companion.close())

describe('connect and disconnect', () => {
  test('from the command line, in a home that dsh has not made yet', async () => {
    const home = dshHomeAt(companion.dshHome)
    expect((await companion.ok(['connect', '--dry-run'])).stdout).toContain('+      name: dsh-companion-plugin')
    expect(home.files()).toEqual({})
    expect((await companion.ok(['connect'])).stdout).toContain(`Connected ${home.root}`)
    const { 'companion.json': note, ...copy } = filesUnder(home.at(PLUGIN))
    expect(copy).toEqual(filesUnder(builtFile('plugin')))
    expect(JSON.parse(note)).toEqual({ home: companion.home, dshHome: home.root })
    expect((await companion.json(['connect'])).changes).toEqual([])
    await companion.ok(['disconnect'])
    expect(fs.readdirSync(home.root)).toEqual([])
  })

  test('an empty --dsh-home is wrong usage, and not the working folder', async () => {
    expect((await companion.cli(['connect', '--dsh-home', ''])).exitCode).toBe(2)
    expect(fs.readdirSync(companion.work)).toEqual([])
  })

  test('the preview is exactly what then changes', async () => {
    const home = newHome()
    home.write(PATCH, MINE)
    const preview = await client.call('dsh.previewConnect', { home: home.root })
    expect(preview.map(({ change }) => change)).toEqual(['changed', 'added'])
    expect((await connect(home)).changes).toEqual(preview)
  })

  test.skipIf(!posix)('a symlink, its mode and its bytes survive', async () => {
    const [home, dotfiles] = [newHome(), newHome()]
    dotfiles.write('patch.yml', MINE, { mode: 0o640 })
    fs.symlinkSync(path.relative(home.root, dotfiles.at('patch.yml')), home.at(PATCH))
    await connect(home)
    expect(dotfiles.read('patch.yml')).toContain('id: dsh-companion\r\n')
    await disconnect(home)
    expect(fs.lstatSync(home.at(PATCH)).isSymbolicLink()).toBe(true)
    expect(fs.statSync(home.at(PATCH)).mode & 0o777).toBe(0o640)
    expect([dotfiles.read('patch.yml'), fs.readdirSync(dotfiles.root)]).toEqual([MINE, ['patch.yml']])
  })

  test('a file that does not parse is left alone, and the error names the line but no key', async () => {
    const home = newHome()
    home.write(PATCH, '- id: a\n  config:\n    apiKey: sk-0123456789abcdef0123\n   model: b\n')
    const before = home.files()
    const { exitCode, stderr } = await companion.cli(['connect', '--dsh-home', home.root])
    expect([exitCode, home.files()]).toEqual([1, before])
    expect(stderr).toContain(`${home.at(PATCH)} does not parse at line 4`)
    expect(stderr).not.toContain('sk-0123')
  })

  test("a profile's own row with our id is named, since a second would stop dsh", async () => {
    const home = newHome()
    home.addProfile('web', '- insert: [{id: dsh-companion, name: dsh-companion-plugin}]\n')
    await expect(connect(home)).rejects.toThrow(home.at(`profiles/web/${PATCH}`))
    expect(home.has(PATCH)).toBe(false)
  })

  test('the copy stays while a row of the user needs it', async () => {
    const home = newHome()
    home.addProfile('web', '- insert: [{id: mine, name: dsh-companion-plugin}]\n')
    await connect(home)
    expect((await disconnect(home)).home.connection).toBe('disconnected')
    expect(home.has(`${PLUGIN}/index.js`)).toBe(true)
  })
})

describe('a connected home', () => {
  test('announces a new profile, which is served unless it opts out', async () => {
    const home = newHome()
    await connect(home)
    const listening = new AbortController()
    onTestFinished(() => listening.abort())
    let profiles
    const ready = Promise.withResolvers()
    const onEvent = (event) => {
      ready.resolve()
      if (event.topic === 'dsh') void stateOf(home).then((state) => (profiles = state?.profiles))
    }
    client.call('service.events', {}, { signal: listening.signal, onEvent }).catch(() => {})
    await ready.promise
    home.addProfile('新的')
    await expect.poll(() => profiles).toMatchObject([{ name: '新的', installed: true, served: true, loaded: false }])
    await companion.ok(['homes', 'serve', '新的', 'off', '--dsh-home', home.root])
    expect((await companion.ok(['homes'])).stdout).toMatch(/新的 +installed, opted out/)
  })

  test('gets back a plugin that was pruned, and a current one for an old one', async () => {
    const home = newHome()
    await connect(home)
    const installed = home.files()
    fs.rmSync(home.at('profiles'), { recursive: true })
    await expect.poll(() => home.has(`${PLUGIN}/index.js`)).toBe(true)
    await companion.stop()
    home.write(`${PLUGIN}/index.js`, '// an older build')
    home.write(`${PLUGIN}/dropped.js`, '')
    home.write(`${PLUGIN}/companion.json`, JSON.stringify({ home: path.join(companion.root, 'moved-away') }))
    await companion.start()
    await expect.poll(() => home.files()).toEqual(installed)
  })

  test('stays as it is once the user has taken our row out', async () => {
    const home = newHome()
    await connect(home)
    home.write(PATCH, '[]\n')
    fs.rmSync(home.at(`${PLUGIN}/index.js`))
    await companion.stop()
    await companion.start()
    await client.call('backup.create', { home: home.root })
    expect((await stateOf(home)).connection).toBe('removed')
    expect([home.read(PATCH), home.has(`${PLUGIN}/index.js`)]).toEqual(['[]\n', false])
  })

  test('cannot be forgotten until it is disconnected', async () => {
    const home = newHome()
    await connect(home)
    await expect(client.call('dsh.forgetHome', { home: home.root })).rejects.toThrow(/Disconnect it first/)
    await disconnect(home)
    await companion.ok(['homes', 'forget', home.root])
    expect(await stateOf(home)).toBeUndefined()
    await expect(client.call('dsh.addHome', { home: home.at('typo') })).rejects.toThrow(/no dsh home at/)
  })
})

test('another vision plugin is found, switched off, and on again byte for byte', async () => {
  const home = newHome()
  home.addProfile('web', '# mine\n[]\n')
  home.addBundle('web', 'dsh-mmx', { patch: '- insert: [{id: mmx, name: dsh-mmx}]\n' })
  home.addBundle('web', 'dsh-provision', { patch: '- insert: [{id: other, name: dsh-provision}]\n' })
  home.write(PATCH, '- insert: [{id: lens, name: "@someone/dsh-vision-lens"}]\n')
  const before = home.files()
  expect((await connect(home)).home.otherPlugins).toEqual([
    { package: '@someone/dsh-vision-lens', enabled: true, switchedOff: false, predecessor: false },
    { package: 'dsh-mmx', profile: 'web', enabled: true, switchedOff: false, predecessor: true },
  ])
  const turn = (name, state) => companion.json(['homes', 'plugin', name, state, '--dsh-home', home.root])
  expect((await turn('dsh-mmx', 'off')).home.otherPlugins[1]).toMatchObject({ enabled: false, switchedOff: true })
  await turn('dsh-mmx', 'on')
  expect(home.read(`profiles/web/${PATCH}`)).toBe('# mine\n[]\n')
  for (const name of ['dsh-mmx', '@someone/dsh-vision-lens']) {
    await client.call('dsh.switchPlugin', { home: home.root, package: name, enabled: false })
  }
  await disconnect(home)
  expect(home.files()).toEqual(before)
})

test.skipIf(!posix)('profiles that share a patch file through a link get it back byte for byte', async () => {
  const home = newHome()
  home.addProfile('web', '- insert: [{id: mmx, name: dsh-mmx}]\n')
  fs.symlinkSync(home.at('profiles/web'), home.at('profiles/alias'))
  await connect(home)
  await client.call('dsh.switchPlugin', { home: home.root, package: 'dsh-mmx', enabled: false })
  home.write(`profiles/web/${PATCH}`, '- id: later\n', { flag: 'a' })
  await disconnect(home)
  expect(home.read(`profiles/web/${PATCH}`)).toBe('- insert: [{id: mmx, name: dsh-mmx}]\n- id: later\n')
})

test.skipIf(process.platform !== 'linux')(
  'uninstall leaves dsh as it was, and --purge leaves nothing of ours',
  async () => {
    const own = createCompanion()
    onTestFinished(() => own.close())
    const homes = [dshHomeAt(own.dshHome), homeMaker(own)()]
    for (const home of homes) {
      home.write(PATCH, MINE)
      await own.ok(['connect', '--dsh-home', home.root])
    }
    await own.ok(['autostart', 'on'])
    expect(await own.json(['uninstall'])).toEqual({ disconnected: homes.map(({ root }) => root), purged: false })
    for (const home of homes) expect([fs.readdirSync(home.root), home.read(PATCH)]).toEqual([[PATCH], MINE])
    expect(filesUnder(path.join(own.root, '.config'))).toEqual({})
    expect(fs.readdirSync(own.home)).toContain('backups.db')

    fs.writeFileSync(path.join(own.home, 'not-ours.txt'), '')
    await own.ok(['uninstall', '--purge'])
    expect(fs.readdirSync(own.home)).toEqual(['not-ours.txt'])
  },
)
