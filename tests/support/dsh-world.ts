// What the plugin's tests share: the service with one provider, connected to a real dsh that has a model that sees.
import { createHash } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { createCompanion } from './companion.ts'
import { createDsh, imagePart } from './dsh.ts'
import { textOf } from './model-server.ts'
import { textPicture } from './pictures.ts'
import { startProviderServer } from './provider-server.ts'

export const BLIND = { provider: 'deepseek-official', model: 'deepseek-v4-flash' }
export const OTHER_BLIND = { provider: 'deepseek-official', model: 'deepseek-v4-pro' }
export const SEEING = { provider: 'deepseek-official', model: 'sees' }
export const COMPLETED = { kind: 'completed' }

const MODELS_PATCH = `- id: llm-deepseek
  config:
    models:
      - id: ${BLIND.model}
      - id: ${OTHER_BLIND.model}
      - { id: ${SEEING.model}, inputModalities: [text, image], maxTokens: 777 }
`

export const shortIdOf = (bytes) => createHash('sha256').update(bytes).digest('hex').slice(0, 12)

let pictureCount = 0

/** A picture that no test has used, so that no cache knows it. */
export async function newPicture(size = {}) {
  const words = String(470_000 + ++pictureCount)
  const bytes = await textPicture([`Ticket ${words}`], size)
  return { bytes, words, id: shortIdOf(bytes), part: imagePart(bytes) }
}

/** The images in a request that reached dsh's model. */
export function pixelsIn({ body }) {
  return body.messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .filter(({ type }) => type === 'image_url')
    .map(({ image_url }) => Buffer.from(image_url.url.split(',')[1], 'base64'))
}

export const wordsIn = ({ body }) => body.messages.slice(1).map(textOf).join('\n')
export const toolsIn = ({ body }) => body.tools.map((tool) => tool.function)

/** Writes a plugin of somebody else's into a dsh home, and gives the row that loads it. */
export function writeOtherPlugin(dshHome, name, source) {
  const folder = path.join(dshHome, 'profiles', 'node_modules', name)
  mkdirSync(folder, { recursive: true })
  writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ name, type: 'module', main: 'index.js' }))
  writeFileSync(path.join(folder, 'index.js'), source)
  return `- insert:\n    - { id: ${name}, name: ${name} }\n`
}

/** `patch` gets the dsh home, and gives rows for its patch file. `env` is the service's. */
export async function createWorld({ patch = (_dshHome) => '', env = {}, connect = true } = {}) {
  const companion = createCompanion(env)
  const provider = await startProviderServer()
  const dsh = await createDsh(companion)
  const { client, dshHome } = companion
  const profile = path.join(dshHome, 'profiles', 'web')
  const reported = async () => (await client.call('plugin.list', {})).find((report) => report.profile === profile)

  mkdirSync(dshHome, { recursive: true })
  writeFileSync(path.join(dshHome, 'cordis.patch.yml'), MODELS_PATCH + patch(dshHome))

  async function open() {
    await provider.addTo(companion)
    if (connect) await companion.ok(['connect'])
    return dsh.web()
  }

  async function close() {
    await dsh.close()
    await companion.close()
    await provider.close()
  }

  let readings = 0
  const world = {
    companion,
    provider,
    dsh,
    model: dsh.model,
    profile,
    web: await open().catch((error) => close().then(() => Promise.reject(error))),
    reported,
    lastRequest: () => dsh.model.requests.at(-1),

    /** Resolves once the plugin has taken in all that the service has said: its link keeps order. */
    async inStep() {
      await expect.poll(reported).toBeDefined()
      await client.call('plugin.conversations', {})
    },

    async set(key, value) {
      await client.call('settings.set', { key, value })
      await world.inStep()
    },

    /** Every reading differs, so that a text that changes cannot go unnoticed. */
    async reset() {
      dsh.model.reset()
      provider.reset()
      provider.always(() => ({ text: `READING-${++readings}.` }))
      await client.call('service.status', {}).catch(() => companion.start())
      await client.call('settings.set', { key: 'dsh' })
      if (connect) await world.inStep()
    },

    /** dsh remembers the last choice of model, so each conversation makes its own. */
    async chat(model = BLIND, options = {}) {
      const conversation = await world.web.newConversation(options)
      await world.choose(conversation, model)
      return conversation
    },

    choose: (conversation, model) => world.web.rpc('session.selectModel', { sessionId: conversation.id, ...model }),

    /** Has the model call a tool, and gives the text that it got back. */
    async callTool(conversation, name, args) {
      dsh.model.script({ calls: [{ name, args }] })
      expect(await conversation.say('Use the tool.')).toEqual(COMPLETED)
      return textOf(world.lastRequest().body.messages.findLast(({ role }) => role === 'tool'))
    },

    /** Sends an image, cancels while the provider hangs on it, and gives the reason with which the turn ends. */
    cancelAtProvider: (conversation) =>
      conversation.turn(async () => {
        provider.next({ hang: true })
        await conversation.prompt('Look.', (await newPicture()).part)
        await expect.poll(() => provider.calls).toHaveLength(1)
        await conversation.cancel()
      }),

    async restartDsh() {
      await world.web.stop()
      world.web = await dsh.web()
    },

    close,
  }
  return world
}
