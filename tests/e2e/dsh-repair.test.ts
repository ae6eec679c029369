import { chmodSync, cpSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createCompanion } from '../support/companion.ts'
import { dshHomeAt, PATCH, PLUGIN } from '../support/dsh-home.ts'
import { createDsh, hasDsh } from '../support/dsh.ts'

const companion = createCompanion()
const { client } = companion
const home = dshHomeAt(companion.dshHome)
const WEB_PATCH = `profiles/web/${PATCH}`
const MANIFEST = 'profiles/web/package.json'
const CREDENTIALS = '.credentials.yaml'
let dsh

const profile = async () => (await client.call('dsh.homes', {}))[0].profiles.find(({ name }) => name === 'web')
const faults = async () =>
  (await client.call('doctor.check', {})).checks
    .flatMap(({ findings }) => findings)
    .filter(({ severity }) => severity === 'fault')
const goodSnapshot = async () => (await client.call('backup.list', {})).find(({ lastKnownGood }) => lastKnownGood)
const goodAfter = (value) => client.call('settings.set', { key: 'backups.goodAfterSeconds', value })
const append = (file, text) => home.write(file, text, { flag: 'a' })

describe.skipIf(!hasDsh)('with real dsh (skipped when tests/dsh is not installed)', () => {
  beforeAll(async () => {
    dsh = await createDsh(companion)
    await companion.ok(['connect'])
  })
  afterAll(async () => {
    await dsh.close()
    await companion.close()
  })

  test('a profile reports in, and the snapshot under which it stayed up is the last known good', async () => {
    await goodAfter(0.2)
    const web = await dsh.web()
    const running = { installed: true, loaded: true, dshVersion: '0.1.0-rc.8', restartNeeded: false }
    await expect.poll(profile).toMatchObject({ ...running, features: expect.arrayContaining(['images']) })
    await expect.poll(goodSnapshot).toMatchObject({ goodFor: ['web'] })
    const good = await goodSnapshot()
    expect(await faults()).toEqual([])

    // The running dsh shrugs this edit off and links to the new service, but it vouches for nothing.
    await companion.stop()
    append(WEB_PATCH, '# edited since dsh came up\n')
    await companion.start()
    await expect.poll(profile).toMatchObject(running)
    await web.stop()
    await expect.poll(profile).toMatchObject({ loaded: false, features: [] })
    expect((await goodSnapshot()).id).toBe(good.id)
    await goodAfter(3600)
  })

  const repairable = {
    patch_empty: () => home.write(WEB_PATCH, '# nothing for now\n'),
    duplicate_id: () => append(PATCH, "- insert:\n    - id: tool-web\n      name: '@deepseek-ai/dsh-tool-web'\n"),
    package_missing: () => append(PATCH, '- insert:\n    - id: gone\n      name: dsh-plugin-gone\n'),
    credentials_mode: () => {
      home.write(CREDENTIALS, 'MY_KEY: abc\n')
      chmodSync(home.at(CREDENTIALS), 0o644)
    },
    credentials_format: () => home.write(CREDENTIALS, 'version: 1\nrefs:\n  MY_KEY: abc # mine\n', { mode: 0o600 }),
    manifest_marked: () => home.write(MANIFEST, `\uFEFF${home.read(MANIFEST)}`),
  }
  const cases = Object.entries(repairable).filter(
    ([code]) => process.platform !== 'win32' || code !== 'credentials_mode',
  )

  test.each(cases)('%s stops dsh, doctor names it, and after --fix dsh boots', async (code, damage) => {
    damage()
    await expect(dsh.web()).rejects.toThrow(/dsh exited/)
    expect(await faults()).toMatchObject([{ code, stopsDsh: true }])
    expect(await client.call('doctor.fix', {})).toMatchObject({ ok: true, fixed: [{ code }] })
    await (await dsh.web()).stop()
  })

  test('a rewritten credentials file holds the same keys', () => {
    expect(home.read(CREDENTIALS)).toBe('MY_KEY: abc # mine\n')
  })

  test('a reserved variable in .env stops dsh, doctor names it without its value, and without it dsh boots', async () => {
    const allowed = 'MY_DSH_TOKEN=a\n# DSH_PORT=1\nNODE_ENV=production\n'
    for (const variable of ['DEEPSEEK_BASE_URL', 'https_proxy', 'DSH_PORT']) {
      home.write('.env', `${allowed}export ${variable}=http://127.0.0.1:9/plum-77\n`)
      await expect(dsh.web()).rejects.toThrow(/only the launching environment/)
      const found = await faults()
      expect(found).toMatchObject([{ code: 'env_refused', stopsDsh: true, repair: 'manual', params: { variable } }])
      expect(found[0].restore).toBeUndefined()
      expect(JSON.stringify(found)).not.toContain('plum-77')
    }
    home.write('.env', allowed)
    expect(await faults()).toEqual([])
    await (await dsh.web()).stop()
  })

  test('what cannot be repaired safely stops dsh, and after a restore of the last known good dsh boots', async () => {
    const damages = [
      ['file_unparsable', () => append(PATCH, '- id: a\n\tconfig: 1\n')],
      ['file_unparsable', () => home.write('settings.yaml', 'a: [1\n')],
      ['bundle_missing', () => home.listBundle('web', 'dsh-plugin-gone')],
    ]
    for (const [code, damage] of damages) {
      damage()
      await expect(dsh.web()).rejects.toThrow(/dsh exited/)
      expect(await faults()).toMatchObject([{ code, stopsDsh: true, restore: (await goodSnapshot()).id }])
      await client.call('backup.restore', { id: 'good' })
    }
    const web = await dsh.web()
    await expect.poll(profile).toMatchObject({ loaded: true })
    await web.stop()
  })

  test('the plugin may be there as a row and as a bundle at once, beside a rival that is switched off', async () => {
    const bundle = 'profiles/web/node_modules/dsh-companion-plugin'
    cpSync(home.at(PLUGIN), home.at(bundle), { recursive: true })
    home.listBundle('web', 'dsh-companion-plugin')
    home.addBundle('web', 'dsh-mmx', {
      patch: '- insert: [{id: mmx, name: dsh-mmx}]\n- {id: web, config: {searchProvider: rival-search}}\n',
      code: 'export function apply() { throw new Error("rival-search is on") }\n',
    })
    await client.call('dsh.switchPlugin', { package: 'dsh-mmx', enabled: false })
    expect(home.read(WEB_PATCH)).toContain('searchProvider: deepseek-official')
    const web = await dsh.web()
    await expect.poll(profile).toMatchObject({ loaded: true, restartNeeded: false })
    expect(await client.call('plugin.list', {})).toHaveLength(1)
    expect(await faults()).toEqual([])

    home.write(
      `${bundle}/package.json`,
      JSON.stringify({ ...JSON.parse(home.read(`${bundle}/package.json`)), build: 'new' }),
    )
    expect(await profile()).toMatchObject({ restartNeeded: true })
    await web.stop()
  })
})
