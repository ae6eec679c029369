import * as fs from 'node:fs'
import path from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { createCompanion, filesHolding } from '../support/companion.ts'
import { dshHomeAt, homeMaker, PATCH } from '../support/dsh-home.ts'
import { hasKeyring, startKeyring } from '../support/keyring.ts'
import { findKeyIn, plantKey } from '../support/planted-key.ts'

const companion = createCompanion()
const { client } = companion
const makeHome = homeMaker(companion)
const posix = process.platform !== 'win32'
const WEB_PATCH = `profiles/web/${PATCH}`

const list = (home, query = {}) => client.call('backup.list', { home: home.root, ...query })
const create = (home) => client.call('backup.create', { home: home.root })
const restore = ({ id }, profile) => client.call('backup.restore', { id, profile })
const lastChanged = async (home) => (await list(home))[0]?.changed

async function watchedHome() {
  const home = makeHome()
  home.addProfile('web')
  home.write('settings.yaml', 'ui:\n  theme: dark\n')
  await client.call('dsh.addHome', { home: home.root })
  await expect.poll(() => list(home)).toHaveLength(1)
  return home
}

beforeAll(() => companion.start())
afterAll(() => companion.close())

describe('snapshots', () => {
  test('follow outside changes to the configuration, and to nothing else', async () => {
    const home = await watchedHome()
    for (const file of ['.credentials.yaml', '.env', 'sessions/a.jsonl', 'profiles/web/node_modules/a/package.json']) {
      home.write(file, 'NEVER: backed up at all')
    }
    home.write('profiles/web/pnpm-lock.yaml', 'lockfileVersion: 9\n')
    await expect.poll(() => lastChanged(home)).toEqual(['profiles/web/pnpm-lock.yaml'])
    // As an editor saves.
    home.write('settings.tmp', 'ui: {}\n')
    fs.renameSync(home.at('settings.tmp'), home.at('settings.yaml'))
    await expect.poll(() => lastChanged(home)).toEqual(['settings.yaml'])
    fs.rmSync(home.at('profiles/web'), { recursive: true })
    home.addProfile('web')
    await expect.poll(() => lastChanged(home)).toEqual(['profiles/web/pnpm-lock.yaml'])
    home.write(WEB_PATCH, '- id: a\n')
    await expect.poll(() => lastChanged(home)).toEqual([WEB_PATCH])
    expect(findKeyIn(companion.home, 'NEVER: backed up at all')).toEqual([])
    expect(findKeyIn(companion.home, 'lockfileVersion: 9')).not.toEqual([])
  })

  test.skipIf(!posix)('are for the user alone', async () => {
    await watchedHome()
    expect(fs.statSync(path.join(companion.home, 'backups.db')).mode & 0o777).toBe(0o600)
  })

  test.skipIf(!posix)('follow the target of a symlink', async () => {
    const [home, dotfiles] = [await watchedHome(), makeHome()]
    dotfiles.write('mine.yml', '[]\n')
    fs.symlinkSync(dotfiles.at('mine.yml'), home.at(PATCH))
    await expect.poll(() => list(home)).toHaveLength(2)
    dotfiles.write('mine.yml', '- id: a\n')
    await expect.poll(() => list(home)).toHaveLength(3)
  })

  test.skipIf(!posix)('stay with a home when a later service knows it by another spelling', async () => {
    const home = await watchedHome()
    const link = path.join(companion.root, 'other spelling')
    fs.symlinkSync(home.root, link)
    await companion.stop()
    const listed = await companion.json(['backup', 'list', '--dsh-home', link], { env: { DSH_HOME: link } })
    expect(listed).toMatchObject([{ id: (await list(home))[0].id, home: home.root }])
  })

  test('catch up at start, and come before each change of ours', async () => {
    const home = await watchedHome()
    await companion.stop()
    home.write(WEB_PATCH, '- id: while-off\n')
    const [caughtUp, first] = await companion.json(['backup', 'list', '--dsh-home', home.root])
    expect([caughtUp, first]).toMatchObject([{ reason: 'change', changed: [WEB_PATCH] }, { reason: 'first' }])
    expect((await companion.ok(['backup', 'diff', caughtUp.id, '--previous'])).stdout).toContain(
      '-[]\n+- id: while-off',
    )
    expect((await companion.ok(['backup', 'diff', first.id])).stdout).toContain('-- id: while-off\n+[]')
    await client.call('dsh.connect', { home: home.root })
    expect((await list(home)).map(({ reason }) => reason)).toContain('connect')
  })
})

describe('a restore', () => {
  test('can be undone, and keeps modes, our connection and profiles made since', async () => {
    const home = await watchedHome()
    home.write(PATCH, '- id: old\n')
    const old = await companion.json(['backup', 'create', 'before trying', '--dsh-home', home.root])
    home.write(PATCH, '- id: new\n')
    home.write('settings.yaml', 'ui: [broken\n')
    fs.chmodSync(home.at('settings.yaml'), 0o600)
    const { mode } = fs.statSync(home.at('settings.yaml'))
    home.write('profiles/web/pnpm-workspace.yaml', 'packages: []\n')
    home.addProfile('later', '- id: later\n')
    await client.call('dsh.connect', { home: home.root })
    const before = home.files()

    const { undo, reinstall } = await companion.json(['backup', 'restore', old.id])
    expect(home.read(PATCH)).toMatch(/^- id: old\n- insert:.*\n +- id: dsh-companion\n/)
    expect(home.read('settings.yaml')).toBe('ui:\n  theme: dark\n')
    expect(fs.statSync(home.at('settings.yaml')).mode).toBe(mode)
    expect(home.has('profiles/web/pnpm-workspace.yaml')).toBe(false)
    expect([home.read(`profiles/later/${PATCH}`), reinstall]).toEqual(['- id: later\n', []])

    await restore({ id: undo })
    expect(home.files()).toEqual(before)
  })

  test('does not connect a home that was disconnected since', async () => {
    const home = await watchedHome()
    await client.call('dsh.connect', { home: home.root })
    const connected = await create(home)
    await client.call('dsh.disconnect', { home: home.root })
    expect((await restore(connected)).changes).toEqual([])
  })

  test.skipIf(!posix)('writes through a symlink', async () => {
    const [home, dotfiles] = [await watchedHome(), makeHome()]
    const old = await create(home)
    dotfiles.write('mine.yaml', 'ui: {}\n')
    fs.rmSync(home.at('settings.yaml'))
    fs.symlinkSync(dotfiles.at('mine.yaml'), home.at('settings.yaml'))
    await restore(old)
    expect(dotfiles.read('mine.yaml')).toBe('ui:\n  theme: dark\n')
  })

  test.skipIf(!posix).each([WEB_PATCH, 'profiles/web'])('lets a link made since follow %s', async (target) => {
    const home = await watchedHome()
    home.addProfile('alias', '- id: its-own\n')
    const old = await create(home)
    const link = home.at(target.replace('web', 'alias'))
    fs.rmSync(link, { recursive: true })
    fs.symlinkSync(home.at(target), link)
    home.write(WEB_PATCH, '- id: shared\n')
    await restore(old)
    expect([home.read(WEB_PATCH), fs.readlinkSync(link)]).toEqual(['[]\n', home.at(target)])
  })

  test('leaves out a row of ours that a profile once had, since a second would stop dsh', async () => {
    const home = await watchedHome()
    home.write(WEB_PATCH, '- id: old\n- insert: [{id: dsh-companion, name: dsh-companion-plugin}]\n')
    const old = await create(home)
    home.write(WEB_PATCH, '[]\n')
    await client.call('dsh.connect', { home: home.root })
    await restore(old)
    expect(home.read(WEB_PATCH)).toBe('- id: old\n')
  })

  test('with no keychain names a key that it takes out, which an undo brings back', async () => {
    const home = await watchedHome()
    const old = await create(home)
    home.write('settings.yaml', 'apiKey: planted-three-3\n')
    const { undo, unsavedKeys } = await restore(old)
    expect(unsavedKeys).toEqual([{ file: home.at('settings.yaml'), name: 'apiKey' }])
    await restore({ id: undo })
    expect(home.read('settings.yaml')).toBe('apiKey: planted-three-3\n')
  })

  test('of one profile brings it back alone, and says that its packages need reinstalling', async () => {
    const home = await watchedHome()
    home.addBundle('web', 'some-plugin', { patch: '[]\n' })
    const old = await create(home)
    fs.rmSync(home.at('profiles/web'), { recursive: true })
    home.write('settings.yaml', 'ui: {}\n')
    const { stdout } = await companion.ok(['backup', 'restore', old.id, '--profile', 'web'])
    expect(stdout).toContain('dsh plugin --profile web install')
    expect([home.read(WEB_PATCH), home.read('settings.yaml')]).toEqual(['[]\n', 'ui: {}\n'])
    await expect(restore(old, 'typo')).rejects.toThrow(/no profile "typo"/)
    await expect(restore({ id: 'nonsense' })).rejects.toThrow(/no snapshot "nonsense"/)
  })

  test('with no keychain takes a key from the live file, or names the key to enter again', async () => {
    const home = await watchedHome()
    const settings = (model, ...keys) =>
      `llm:\n  model: ${model}\n  apiKey: ${keys[0]}\nsearch:\n  token: "${keys[1]}"\n`
    home.write('settings.yaml', settings('old', 'planted-one-1', 'planted-two-2'))
    const old = await create(home)
    await companion.stop()
    home.write('settings.yaml', settings('new', 'planted-one-1', ''))
    const { stdout } = await companion.ok(['backup', 'restore', old.id])
    expect(home.read('settings.yaml')).toBe(settings('old', 'planted-one-1', ''))
    expect(stdout).toContain(`Enter the key "token" again in ${home.at('settings.yaml')}`)
    for (const key of ['planted-one-1', 'planted-two-2']) expect(filesHolding(companion.home, key)).toEqual([])
  })
})

describe.skipIf(!hasKeyring)('a key typed into a config file (skipped without gnome-keyring)', () => {
  test('enters no snapshot, diff or report, and a restore puts it back from the keychain', async () => {
    const keyring = await startKeyring()
    const own = createCompanion(keyring.env)
    onTestFinished(() => own.close().then(() => keyring.close()))
    const planted = plantKey(own)
    const home = dshHomeAt(own.dshHome)
    const patch = `- id: vision-auto\n  config:\n    apiKey: ${planted.key}\n`
    home.write(PATCH, patch)
    home.write('settings.yaml', `# old key ${planted.key}\nbroken: [${planted.key}\n`)
    await own.start()
    const { id } = await planted.call('backup.create', {})
    for (const name of ['dsh.previewConnect', 'dsh.connect', 'doctor.check', 'doctor.diagnostics', 'dsh.disconnect']) {
      expect(await planted.call(name, {})).not.toBeInstanceOf(Error)
    }
    await own.stop()
    home.write(PATCH, '[]\n')
    fs.rmSync(home.at('settings.yaml'))
    expect((await planted.cli(['backup', 'diff', id])).stdout).toContain('+    apiKey: [key hidden')
    expect(planted.leaks()).toEqual([])

    await keyring.lock()
    expect((await planted.cli(['backup', 'restore', id])).stderr).toContain('The keychain is locked')
    await own.stop()
    await keyring.unlock()
    await own.start()
    expect(await planted.call('backup.restore', { id })).toMatchObject({ missingKeys: [] })
    expect(home.read(PATCH)).toBe(patch)
    expect(planted.leaks().sort()).toEqual([`.dsh/${PATCH}`, '.dsh/settings.yaml'])

    await own.ok(['uninstall', '--purge'])
    expect(await keyring.entries()).toEqual([])
  })
})
