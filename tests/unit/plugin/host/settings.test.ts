import { rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { initialSettings, lastPublishedSettings } from '../../../../src/plugin/host/settings.ts'
import { PLUGIN_SETTINGS_FILE } from '../../../../src/shared/plugin.ts'
import { settingsSchema } from '../../../../src/shared/settings/index.ts'
import { scratchFolder } from '../../../support/companion.ts'

test("before the service has run, the plugin assumes the service's defaults", () => {
  const { dsh, localOnly, vision } = settingsSchema.parse({})
  expect(initialSettings).toMatchObject({ localOnly, deadlineSeconds: vision.deadlineSeconds })
  expect(initialSettings.dsh).toEqual(dsh)
})

test.each(['', '{"dsh":', 'null', '{"dsh":null}'])('a damaged settings file (%j) gives the defaults', (text) => {
  const home = scratchFolder()
  onTestFinished(() => rmSync(home, { recursive: true }))
  writeFileSync(path.join(home, PLUGIN_SETTINGS_FILE), text)
  expect(lastPublishedSettings(home)).toEqual(initialSettings)
})
