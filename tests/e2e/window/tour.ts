// Walks through every screen of the window, in one language.
import { readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect } from 'vitest'
import { textsIn } from '../../../src/shared/locales/window/index.ts'
import { giveFile } from '../../support/browser.ts'
import { textPicture } from '../../support/pictures.ts'
import { button, dragOver, pasteText } from './window.ts'

export const TOUR_KEY = 'sk-cp-tour-key-0123456789'
const sample = readFileSync(path.resolve(import.meta.dirname, '../../../resources/sample.png'))
const trace =
  '```\nTypeError: config.port is undefined\n  at startServer (src/server.ts:42:17)\n  at main (src/index.ts:8:3)\n```'

/** What the stand-in provider says. */
const scripts = {
  en: {
    reading: `A card titled **Build failed**, with a line chart that jumps to a red point at its end.\n\n- 构建失败，请检查配置文件\n- 128 tests passed, 1 failed\n\n${trace}\n\n提示：端口号没有设置，服务无法启动。`,
    question: 'Where should I look first?',
    answer: 'At line 42 of `src/server.ts`: it reads `config.port`, which is not set.',
  },
  'zh-CN': {
    reading: `一张标题为 **Build failed** 的卡片，右侧的折线图在末尾陡升，以一个红点结束。\n\n- 构建失败，请检查配置文件\n- 128 tests passed, 1 failed\n\n${trace}\n\n提示：端口号没有设置，服务无法启动。`,
    question: '应该先查哪里？',
    answer: '先看 `src/server.ts` 第 42 行：那里读取了没有设置的 `config.port`。',
  },
}

/** Calls `visit(name)` with each screen on show. */
export async function tour({ page, service, files, language, visit }) {
  const t = textsIn(language)
  const script = scripts[language]
  const { provider, companion, call } = service
  const press = (name, scope = page) => button(scope, name).click()
  const follow = (name) => page.getByRole('link', { name, exact: true }).click()
  const dialog = page.getByRole('dialog')
  const at = async (name, landmark) => {
    await (typeof landmark === 'string' ? page.getByText(landmark) : landmark).first().waitFor()
    await expect.poll(() => page.locator('.skeleton, .spin').count()).toBe(0)
    await visit(name)
  }
  provider.always({ text: script.reading })

  await at('setup-welcome', t.wizard.found.yes)
  await press(t.continue)
  await at('setup-provider', t.wizard.provider.textOnly)
  await press(/^MiniMax/)
  await at('setup-key', t.providers.form.getKey)
  await pasteText(page, 'sk-cp-mistyped')
  await at('setup-wrong-key', t.providers.verdict.bad_key)
  await pasteText(page, TOUR_KEY)
  await at('setup-ready', t.providers.verdict.ok)
  await press(t.continue)
  await at('setup-connect', page.locator('.diff'))
  await press(t.wizard.connect.action)
  await at('setup-try', page.locator('.markdown pre'))
  await press(t.wizard.try.finish)
  await at('read-empty', t.read.dropTitle)

  const body = page.locator('body')
  await giveFile(body, 'drop', await textPicture(['npm run build', 'exit code 1']), { name: 'terminal.png' })
  await button(page, t.read.again).waitFor()
  await giveFile(body, 'drop', sample, { name: 'build.png' })
  await page.locator('.caption', { hasText: 'build.png' }).waitFor()
  await button(page, t.read.again).click()
  provider.always(({ prompt }) => ({ text: prompt.includes(script.question) ? script.answer : script.reading }))
  await at('read', page.locator('.markdown pre'))
  await dragOver(page.locator('.canvas'), [0.14, 0.48], [0.86, 0.74])
  await page.getByLabel(t.read.question, { exact: true }).fill(script.question)
  await at('read-area', t.read.area)
  await press(t.read.ask)
  await at('read-question', page.locator('.turn + .turn .markdown'))
  await page.getByRole('radio', { name: t.read.textOnly }).click()
  await at('read-text', page.locator('rect.line'))
  await press(t.read.send.action)
  await at('read-send', t.read.send.none)
  await page.keyboard.press('Escape')
  await service.set('window.reviewBeforeSending', true)
  await follow(t.page.settings)
  await at('settings', page.getByRole('switch', { name: t.read.review.title, checked: true }))
  await press(t.settings.uninstall.open)
  await at('settings-uninstall', dialog)
  await press(t.cancel, dialog)
  await giveFile(body, 'drop', sample, { name: 'private.png' })
  await dragOver(page.locator('.canvas'), [0.38, 0.58], [0.68, 0.64])
  await at('read-review', page.locator('rect.hidden'))

  await follow(t.page.history)
  await at('history', page.locator('.entry img'))
  await page.getByRole('searchbox').fill('端口')
  await at('history-search', page.locator('mark'))
  await page.locator('.entry').last().click()
  await at('history-entry', dialog.locator('img'))
  await page.keyboard.press('Escape')

  await call('providers.save', { id: 'sensenova', kind: 'sensenova', key: { value: TOUR_KEY } })
  await follow(t.page.providers)
  await at('providers', t.providers.quota.week)
  await press(t.moreFor.replace('{{name}}', 'MiniMax'))
  await page.getByRole('menuitem', { name: t.providers.key.manage }).click()
  await at('providers-keys', dialog)
  await page.keyboard.press('Escape')
  await press(t.providers.add)
  await dialog.getByRole('combobox').selectOption('custom')
  await at('providers-add', dialog.getByLabel(t.providers.form.address))
  await page.keyboard.press('Escape')

  await follow(t.page.dsh)
  await at('dsh', t.dsh.connection.connected)
  await follow(t.dsh.tab.behaviour)
  await at('dsh-behaviour', t.dsh.modeTitle)
  writeFileSync(files.webPatch, '- id: web\n  config:\n    port: 3080\n')
  await call('backup.create', { home: companion.dshHome })
  writeFileSync(files.webPatch, '# my patches\n')
  await follow(t.dsh.tab.backups)
  await at('dsh-backups', t.backups.reason.change)
  await press(new RegExp(t.backups.reason.manual))
  await at('dsh-restore', dialog.locator('.diff'))
  await page.keyboard.press('Escape')
  await follow(t.dsh.tab.health)
  await at('dsh-health', t.health.stopsDsh)
}
