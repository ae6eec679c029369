import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import path from 'node:path'
import { execa } from 'execa'
import { afterAll, describe, expect, test } from 'vitest'
import { appRoot } from '../../src/client/runtime.ts'
import { createCompanion } from '../support/companion.ts'

const companion = createCompanion()
afterAll(() => companion.close())

const LINK = /^http:\/\/127\.0\.0\.1:\d+\/\?link=/
const start = (env) =>
  execa(process.execPath, [path.join(appRoot, 'scripts', 'start.ts'), '--no-open'], {
    extendEnv: false,
    env: { ...companion.env, ...env },
  })

describe.skipIf(process.platform !== 'linux')('npm start falls back to the browser (Linux only)', () => {
  test('with no display', async () => {
    const { stdout, stderr } = await start({})
    expect(stderr).toContain('no display')
    expect(stdout).toMatch(LINK)
  })

  test('when the runtime does not start', async () => {
    const { stdout, stderr } = await start({ WAYLAND_DISPLAY: 'none', ELECTRON_EXEC_PATH: '/bin/false' })
    expect(stderr).toContain('did not start (exit code 1)')
    expect(stdout).toMatch(LINK)
  })

  test.skipIf(existsSync(path.join(appRoot, 'node_modules/electron/path.txt')))(
    'when the runtime cannot be fetched (skipped once it is installed)',
    async () => {
      const asked = []
      const mirror = createServer((request, response) => {
        asked.push(request.url)
        response.writeHead(403).end()
      })
      await once(mirror.listen(0, '127.0.0.1'), 'listening')
      const ELECTRON_MIRROR = `http://127.0.0.1:${mirror.address().port}/`
      const { stdout, stderr } = await start({ WAYLAND_DISPLAY: 'none', ELECTRON_MIRROR }).finally(() => mirror.close())
      expect(asked[0]).toMatch(/electron-v[\d.]+-linux-\w+\.zip$/)
      expect(stderr).toMatch(/could not be fetched \(.*403/)
      expect(stdout).toMatch(LINK)
    },
  )
})
