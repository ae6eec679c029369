// electron-builder's folder, built around a stand-in for Electron's binary: the service never runs on Electron.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { appRoot } from '../../src/client/runtime.ts'
import { createCompanion, scratchFolder } from '../support/companion.ts'
import { megabytesOf } from '../support/install.ts'
import { textPicture } from '../support/pictures.ts'

/** What marks the fuses in Electron's binary: a sentinel, a version and a count. One digit for each follows. */
const FUSE_HEAD = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x08'

describe.skipIf(process.platform !== 'linux')('the packed app (Linux only)', () => {
  let folder, companion, packed, app
  const run = async (program, ...args) =>
    (await execa(program, args, { cwd: companion.work, extendEnv: false, env: companion.env })).stdout
  const cli = (...args) =>
    run(path.join(app, 'node_modules/node/bin/node'), path.join(app, 'out/cli/index.js'), ...args)
  const list = (part) => readdirSync(path.join(app, part), { recursive: true })

  beforeAll(async () => {
    folder = scratchFolder()
    // No PATH: the app must bring all that it needs.
    companion = createCompanion({ PATH: '' })
    const runtime = path.join(folder, 'runtime')
    mkdirSync(path.join(runtime, 'resources'), { recursive: true })
    mkdirSync(path.join(runtime, 'locales'))
    writeFileSync(path.join(runtime, 'locales', 'en-US.pak'), '')
    writeFileSync(path.join(runtime, 'electron'), `${FUSE_HEAD}10110001`)
    const output = path.join(folder, 'output')
    await execa('npm', ['run', 'package', '--', '--dir', '--electron-dist', runtime, '--output', output], {
      cwd: appRoot,
    })
    packed = path.join(folder, "我的 app's folder")
    renameSync(
      path.join(
        output,
        readdirSync(output).find((name) => name.endsWith('-unpacked')),
      ),
      packed,
    )
    app = path.join(packed, 'resources', 'app')
    console.log(`Packed, without Electron: ${megabytesOf(packed)} MB`)
  })
  afterAll(async () => {
    await companion.close()
    rmSync(folder, { recursive: true, force: true })
  })

  test('holds every part, and binaries for this platform alone', () => {
    expect(new Set(list('out'))).toEqual(new Set(readdirSync(path.join(appRoot, 'out'), { recursive: true })))
    expect(list('out')).toEqual(expect.arrayContaining(['THIRD-PARTY-NOTICES.txt', 'main/index.js', 'plugin/index.js']))
    expect(list('resources/tray')).toContain('ready.png')
    expect(list('node_modules/node')).toContain('LICENSE')
    const binaries = readdirSync(app, { recursive: true }).filter((file) => /\.(node|dll|dylib|so[.\d]*)$/.test(file))
    expect(binaries.length).toBeGreaterThanOrEqual(5)
    expect(binaries.filter((file) => !new RegExp(`linux[-/]${process.arch}/`).test(file))).toEqual([])
  })

  test('has run-as-node, NODE_OPTIONS, the inspector and file privileges fused off', () => {
    expect(readFileSync(path.join(packed, 'dsh-companion-app'), 'latin1')).toBe(`${FUSE_HEAD}00000000`)
  })

  test('runs the service and reads text', async () => {
    writeFileSync(path.join(companion.work, 'note.png'), await textPicture(['Packed and ready 2468']))
    expect(await cli('ocr', 'note.png')).toContain('Packed and ready 2468')
    expect((await fetch(await cli('ui', '--no-open'))).status).toBe(200)
  })

  test("puts its command on PATH, takes it off at uninstall, and leaves another program's alone", async () => {
    await cli('config', 'list')
    const { file, ...state } = await companion.client.call('system.setCommand', { installed: true })
    expect(state).toEqual({ offered: true, installed: true })
    expect(await run(file, 'status')).toMatch(/^Running/)
    await cli('uninstall')
    expect(existsSync(file)).toBe(false)

    writeFileSync(file, 'theirs')
    await cli('config', 'list')
    await expect(companion.client.call('system.setCommand', { installed: true })).rejects.toMatchObject({
      code: 'conflict',
    })
    expect(readFileSync(file, 'utf8')).toBe('theirs')
  })
})
