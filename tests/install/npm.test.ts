import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { appRoot } from '../../src/client/runtime.ts'
import { hasChromium, launchBrowser } from '../support/browser.ts'
import { createCompanion, scratchFolder } from '../support/companion.ts'
import { createDsh, hasDsh, imagePart } from '../support/dsh.ts'
import { megabytesOf, npm, npmWithRegistryOnly, userPath } from '../support/install.ts'
import { textPicture } from '../support/pictures.ts'

const WORDS = 'Invoice 4821 is overdue'

const sources = {
  async tarball(folder) {
    await npm(['pack', '--pack-destination', folder], { cwd: appRoot })
    const tarball = path.join(folder, readdirSync(folder)[0])
    console.log(`Tarball: ${Math.round(statSync(tarball).size / 1e6)} MB`)
    return [tarball]
  },
  /** What is committed, not what is in the working tree. */
  async git() {
    const { stdout: commit } = await execa('git', ['rev-parse', 'HEAD'], { cwd: appRoot })
    return ['--install-links', `git+${pathToFileURL(appRoot).href}#${commit}`]
  },
}

describe.each(Object.keys(sources))('a global install from a %s', (source) => {
  let prefix, companion, command, installed, refused, picture
  const run = async (...args) =>
    (await execa(command, args, { cwd: companion.work, extendEnv: false, env: companion.env })).stdout

  beforeAll(async () => {
    prefix = scratchFolder()
    companion = createCompanion({ PATH: userPath })
    const onWindows = process.platform === 'win32'
    command = path.join(prefix, onWindows ? 'dsh-companion.cmd' : 'bin/dsh-companion')
    installed = path.join(prefix, onWindows ? '' : 'lib', 'node_modules', 'dsh-companion')
    const install = ['install', '--global', '--prefix', prefix, ...(await sources[source](prefix))]
    refused = await npmWithRegistryOnly(install, { cwd: companion.work })
    picture = await textPicture([WORDS])
    writeFileSync(path.join(companion.work, 'note.png'), picture)
    const { stdout: node } = await execa('node', ['--version'], { env: companion.env })
    console.log(`Installed from a ${source} on Node ${node}: ${megabytesOf(installed)} MB`)
  })
  afterAll(async () => {
    await companion.close()
    rmSync(prefix, { recursive: true, force: true })
  })

  test('fetches from the registry alone, and brings notices but no Electron', () => {
    expect(refused).toEqual([])
    expect(existsSync(path.join(installed, 'out', 'THIRD-PARTY-NOTICES.txt'))).toBe(true)
    expect(existsSync(path.join(installed, 'node_modules', 'electron'))).toBe(false)
  })

  test('describe reads a picture, with the service on the pinned Node', async () => {
    expect(await run('describe', 'note.png')).toContain(WORDS)
    expect(JSON.parse(await run('status', '--json')).node).toBe(process.versions.node)
  })

  test.skipIf(!hasChromium)('ui serves the window (skipped without Chromium)', async () => {
    const browser = await launchBrowser()
    try {
      const { page, errors } = await browser.newPage()
      await page.goto(await run('ui', '--no-open'))
      await page.getByRole('button', { name: 'Continue' }).waitFor()
      expect(errors).toEqual([])
    } finally {
      await browser.close()
    }
  })

  test('mcp reads a picture', async () => {
    const client = new Client({ name: 'test', version: '1' })
    await client.connect(new StdioClientTransport({ command, args: ['mcp'], cwd: companion.work, env: companion.env }))
    const result = await client
      .callTool({ name: 'image_read_text', arguments: { image: 'note.png' } })
      .finally(() => client.close())
    expect(result.content[0].text).toContain(WORDS)
  })

  test.skipIf(!hasDsh)("connect lets dsh's text model read a pasted picture (skipped without dsh)", async () => {
    const dsh = await createDsh(companion)
    try {
      await run('connect')
      const conversation = await (await dsh.web()).newConversation()
      expect(await conversation.say('What is this?', imagePart(picture))).toEqual({ kind: 'completed' })
      expect(dsh.model.requests.at(-1).raw).toContain(WORDS)
    } finally {
      await dsh.close()
    }
  })
})
