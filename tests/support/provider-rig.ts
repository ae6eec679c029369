// One service and two stand-in providers for a file of tests. Each test starts with an empty chain.
import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { afterAll, beforeEach } from 'vitest'
import { createCompanion } from './companion.ts'
import { textPicture } from './pictures.ts'
import { startProviderServer } from './provider-server.ts'

export async function startRig(env = {}) {
  const companion = createCompanion(env)
  const [first, second, picture] = await Promise.all([
    startProviderServer({ text: 'From the first.' }),
    startProviderServer({ text: 'From the second.' }),
    textPicture(['Invoice 4471']),
    companion.start(),
  ])
  const { client } = companion
  writeFileSync(path.join(companion.work, 'invoice.png'), picture)
  const { id: image } = await client.putImage(picture, 'invoice.png')
  let asked = 0

  return {
    companion,
    client,
    first,
    second,
    image,
    set: (key, value?) => client.call('settings.set', { key, value }),
    /** Asks a question that no cache has seen, unless `request` names the prompt. */
    ask: (request = {}, options = {}) =>
      client.call('vision.describe', { images: [image], prompt: `Question ${++asked}`, ...request }, options),
    /** `first`, then `second`. */
    addBoth: async (firstOptions = {}, secondOptions = {}) => {
      await first.addTo(companion, { id: 'first', ...firstOptions })
      await second.addTo(companion, { id: 'second', ...secondOptions })
    },
    info: async (id) => (await client.call('providers.list', {})).find((provider) => provider.id === id)!,
    notices: async () => (await client.call('service.status', {})).notices.map(({ code }) => code),
    close: async () => {
      await Promise.all([companion.close(), first.close(), second.close()])
    },
  }
}

export async function useRig(env = {}) {
  const rig = await startRig(env)
  afterAll(() => rig.close())
  beforeEach(async () => {
    for (const { id } of await rig.client.call('providers.list', {})) await rig.client.call('providers.remove', { id })
    for (const key of ['localOnly', 'vision', 'presetAddresses', 'search']) await rig.set(key)
    for (const server of [rig.first, rig.second]) {
      server.reset()
      Object.assign(server.state, { keys: undefined, sees: true, models: ['test-vision'] })
    }
  })
  return rig
}

/** Each attempt as `provider:outcome`. */
export function outline({ attempts }) {
  return attempts.map(({ provider, status, failure }) => `${provider}:${status === 'failed' ? failure : status}`)
}

/** Holds a reply until the test lets it go. */
export function gate() {
  const { promise, resolve } = Promise.withResolvers<void>()
  return { after: promise, open: resolve }
}
