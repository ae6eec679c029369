import { readdirSync, rmSync } from 'node:fs'
import path from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { linuxItem } from '../../../../src/service/system/login-item.ts'
import { scratchFolder } from '../../../support/companion.ts'

const config = scratchFolder()
afterAll(() => rmSync(config, { recursive: true }))

const files = () =>
  readdirSync(config, { recursive: true, encoding: 'utf8' })
    .filter((file) => path.basename(file).startsWith('app.'))
    .sort()

test.skipIf(process.platform !== 'linux')('under systemd, one entry is on at a time (Linux only)', async () => {
  const item = linuxItem('app', config, true)
  await item.turnOn(['/node'], 'service')
  await item.turnOn(['/node'], 'service')
  expect(files()).toEqual(['systemd/user/app.service', 'systemd/user/default.target.wants/app.service'])
  expect(item.isOn()).toBe(true)
  await item.turnOn(['/tray'], 'desktop')
  expect(files()).toEqual(['autostart/app.desktop'])
  await item.turnOff()
  expect([files(), item.isOn()]).toEqual([[], false])
})
