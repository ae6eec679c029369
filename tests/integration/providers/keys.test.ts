import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createCompanion } from '../../support/companion.ts'
import { hasKeyring, startKeyring } from '../../support/keyring.ts'
import { findKeyIn } from '../../support/planted-key.ts'
import { outline, startRig } from '../../support/provider-rig.ts'
import { errors } from '../../support/provider-server.ts'

const chat = ({ client }) => client.call('vision.chat', { text: 'Hello' })

async function restart({ companion }) {
  await companion.stop()
  await companion.start()
}

describe.skipIf(!hasKeyring)('with a real keyring (needs gnome-keyring, dbus and secret-tool)', () => {
  let keyring, rig
  beforeAll(async () => {
    keyring = await startKeyring()
    rig = await startRig(keyring.env)
  })
  afterAll(async () => {
    await rig.close()
    await keyring.close()
  })
  const secrets = async () => (await keyring.entries()).map(({ secret }) => secret).toSorted()
  const lastKey = () => rig.first.calls.at(-1).key

  // One story, in order: each test goes on from the state that the last one left.
  test('a key from standard input is kept there, and nowhere in our files', async () => {
    const args = [
      'provider',
      'add',
      'p',
      '--kind',
      'openai',
      '--base-url',
      rig.first.url,
      '--model',
      'm',
      '--key-stdin',
    ]
    await rig.companion.ok(args, { input: '\uFEFFsk-the-first-of-all-keys\r\n' })
    expect(await secrets()).toEqual(['sk-the-first-of-all-keys'])
    expect(findKeyIn(rig.companion.root, 'sk-the-first-of-all-keys')).toEqual([])
    expect(await rig.client.call('providers.keychain', {})).toEqual({ state: 'ready' })
  })

  test('a changed key applies at once, and the old one is gone', async () => {
    await rig.client.call('providers.save', { id: 'p', key: { value: 'sk-second-key' }, check: false })
    await chat(rig)
    expect([lastKey(), await secrets()]).toEqual(['sk-second-key', ['sk-second-key']])
  })

  test('a key changed in the keychain itself is taken up after one refusal', async () => {
    await keyring.store({ ...(await keyring.entries())[0], secret: 'sk-third-key' })
    rig.first.next(errors.unauthorized)
    await chat(rig).catch(() => {})
    await chat(rig)
    expect(lastKey()).toBe('sk-third-key')
    expect(await rig.notices()).toEqual([])
  })

  test('another home has entries of its own, and a purge takes those alone', async ({ onTestFinished }) => {
    const other = createCompanion(keyring.env)
    onTestFinished(() => other.close())
    await rig.first.addTo(other, { id: 'p', key: { value: 'sk-other-home' } })
    expect(new Set((await keyring.entries()).map(({ service }) => service)).size).toBe(2)
    await other.ok(['uninstall', '--purge'])
    expect(await secrets()).toEqual(['sk-third-key'])
  })

  test("a backup's key is read along with the first, and so outlasts a lock", async () => {
    await rig.second.addTo(rig.companion, { id: 'backup', key: { value: 'sk-backup-key' } })
    await restart(rig)
    await chat(rig)
    // The keychain answers in order, so the reading is over by then.
    await rig.client.call('providers.keychain', {})
    await keyring.lock()
    rig.first.next(errors.server)
    expect(outline(await chat(rig))).toEqual(['p:network', 'backup:ok'])
    await keyring.unlock()
    await rig.client.call('providers.remove', { id: 'backup' })
  })

  test('a locked keychain is not a missing key, and changes nothing', async () => {
    await keyring.lock()
    await restart(rig)
    await expect(chat(rig)).rejects.toThrow('The keychain is locked')
    expect(await rig.info('p')).toMatchObject({ keys: [{ source: 'keychain', state: 'locked' }] })
    expect((await rig.client.call('providers.test', { id: 'p' })).code).toBe('keychain_locked')
    expect(await rig.client.call('providers.keychain', {})).toEqual({ state: 'locked' })
    const locked = { code: 'keychain_locked' }
    await expect(
      rig.client.call('providers.save', { id: 'p', key: { value: 'sk-unsaved' }, check: false }),
    ).rejects.toMatchObject(locked)
    await expect(rig.client.call('providers.remove', { id: 'p' })).rejects.toMatchObject(locked)
    expect(await rig.notices()).toEqual(['keychain_locked'])
  })

  test('a keychain that does not answer holds up no request', async () => {
    await keyring.unlock()
    await rig.second.addTo(rig.companion, { id: 'backup' })
    keyring.freeze()
    try {
      for (let call = 0; call < 6; call++) expect(outline(await chat(rig))).toEqual(['p:auth', 'backup:ok'])
    } finally {
      keyring.thaw()
    }
  })

  test('once it is unlocked, the key from before the restart serves', async () => {
    await expect.poll(async () => (await chat(rig)).by.provider).toBe('p')
    expect([lastKey(), await rig.notices()]).toEqual(['sk-third-key', []])
  })

  test('removing a key or a provider empties the keychain', async () => {
    await rig.companion.ok(['provider', 'key', 'add', 'p', '--key-stdin'], { input: 'sk-spare-key' })
    const [main] = await rig.companion.json(['provider', 'key', 'list', 'p'])
    await rig.companion.ok(['provider', 'key', 'remove', 'p', main.id])
    expect(await secrets()).toEqual(['sk-spare-key'])
    await rig.client.call('providers.remove', { id: 'p' })
    expect(await secrets()).toEqual([])
  })
})

describe('with no keychain', () => {
  let rig
  beforeAll(async () => (rig = await startRig()))
  afterAll(() => rig.close())

  test('a key is held in memory until the service stops, and the user is told', async () => {
    await rig.first.addTo(rig.companion, { id: 'p', key: { value: 'sk-lost-with-the-service' } })
    await restart(rig)
    expect(findKeyIn(rig.companion.root, 'sk-lost-with-the-service')).toEqual([])
    await expect(chat(rig)).rejects.toThrow('was lost when the service stopped')
    expect(await rig.info('p')).toMatchObject({
      keys: [{ source: 'memory', state: 'missing' }],
      health: { state: 'no_key' },
    })

    const { stderr } = await rig.companion.ok(['provider', 'add', 'p', '--key-stdin', '--no-check'], {
      input: 'sk-held-key',
    })
    expect(stderr).toContain('held in memory')
    expect([await rig.notices(), await rig.client.call('providers.keychain', {})]).toEqual([
      ['keychain_missing'],
      { state: 'missing' },
    ])
    await chat(rig)
    expect(rig.first.calls[0].key).toBe('sk-held-key')
  })
})
