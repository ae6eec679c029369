import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { createCompanion } from '../support/companion.ts'

const companion = createCompanion()
afterAll(() => companion.close())

// Windows keeps the entry in the user's real registry, which no scratch home covers.
describe.skipIf(process.platform === 'win32')('autostart (skipped on Windows)', () => {
  test('on writes an entry that starts the service of this home, and off removes it', async () => {
    expect(await companion.json(['autostart'])).toMatchObject({ enabled: false })
    await companion.ok(['autostart', 'on'])
    const { enabled, starts, entry } = await companion.json(['autostart', 'on'])
    expect({ enabled, starts }).toEqual({ enabled: true, starts: 'service' })
    expect(entry.startsWith(companion.root)).toBe(true)
    expect(readFileSync(entry, 'utf8')).toMatch(new RegExp(`out/service/index.js.*--home=${companion.home}`))

    expect((await companion.ok(['autostart', 'off'])).stdout).toMatch(/^Off/)
    expect(existsSync(entry)).toBe(false)
  })

  test('the entry follows the tray app, and falls back to the service when that is gone', async () => {
    const { client } = companion
    const trayApp = path.join(companion.work, 'tray app')
    writeFileSync(trayApp, '')
    await client.call('system.setAutostart', { enabled: true })
    const leave = new AbortController()
    const attached = client.call('ui.attachDesktop', { command: [trayApp] }, { signal: leave.signal }).catch(() => {})
    await expect
      .poll(async () => readFileSync((await client.call('system.autostart', {})).entry, 'utf8'))
      .toMatch(/tray app.*--hidden/)
    leave.abort()
    await attached

    rmSync(trayApp)
    const { starts, entry } = await client.call('system.setAutostart', { enabled: true })
    expect(starts).toBe('service')
    expect(readFileSync(entry, 'utf8')).not.toContain('tray app')
  })
})

test('another word is wrong usage', async () => {
  expect((await companion.cli(['autostart', 'maybe'])).exitCode).toBe(2)
})
