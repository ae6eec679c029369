import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { giveFile, hasChromium } from '../../support/browser.ts'
import { createDsh, hasDsh } from '../../support/dsh.ts'
import { textPicture } from '../../support/pictures.ts'
import { button, SKIP_NOTE, startService, withBrowser, writeDshHome } from './window.ts'

describe.skipIf(!hasChromium)(`the dsh page ${SKIP_NOTE}`, () => {
  const openWindow = withBrowser()
  const follow = (page, name) => page.getByRole('link', { name, exact: true }).click()

  it('connects, serves profiles, restores a backup and undoes it, repairs, and uninstalls', async () => {
    const { companion, call, close } = await startService()
    onTestFinished(close)
    const { homePatch, webPatch } = writeDshHome(companion, ['web'])
    const page = await openWindow(companion, { route: 'dsh' })
    const dialog = page.getByRole('dialog')

    await button(page, 'Connect').click()
    await dialog.getByText('name: dsh-companion-plugin').waitFor()
    await button(dialog, 'Connect').click()
    await page.getByText('Installed', { exact: true }).waitFor()
    writeDshHome(companion, ['work'])
    await page.getByLabel('Mode of work').selectOption('Tool')
    await page.getByRole('switch', { name: 'Serve web' }).click()
    await page.getByText('Left out').waitFor()
    expect((await call('settings.get')).dsh.profiles).toMatchObject({
      [path.join(companion.dshHome, 'profiles/work')]: { mode: 'tool' },
      [path.dirname(webPatch)]: { served: false },
    })

    await button(page, 'Add a hyper profile…').click()
    await dialog.getByText('runs shell commands and writes files without asking').waitFor()
    await dialog.getByLabel('Program').fill(path.join(companion.root, 'absent'))
    await page.keyboard.press('Enter')
    await page.getByText('dsh --profile hyper').waitFor()
    await page.getByText('was not found. Install hyper').waitFor()
    await button(page, 'Remove').click()
    await button(dialog, 'Remove').click()
    await button(page, 'Add a hyper profile…').waitFor()

    await follow(page, 'Backups')
    await button(page, 'Back up now').click()
    await button(page, /Backed up by hand/).waitFor()
    writeFileSync(webPatch, '# only a comment\n')
    await button(page, /Backed up by hand/).click()
    expect(await dialog.locator('del').innerText()).toBe('# only a comment')
    await button(dialog, 'Restore').click()
    await dialog.getByText('Restored one file').waitFor()
    expect(readFileSync(webPatch, 'utf8')).toBe('[]\n')
    await button(dialog, 'Undo').click()
    await page.getByText('The restore was undone').waitFor()
    expect(readFileSync(webPatch, 'utf8')).toBe('# only a comment\n')

    await follow(page, 'Health')
    await page.getByText('cordis.patch.yml is empty or holds only comments').waitFor()
    await button(page, 'Repair what is safe').click()
    await page.getByText('No faults found').waitFor()
    await button(page, 'Copy diagnostics…').click()
    await button(dialog, 'Copy').click()
    expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('dsh-companion')
    await page.keyboard.press('Escape')

    await follow(page, 'Settings')
    await button(page, 'Uninstall…').click()
    await button(dialog, 'Uninstall').click()
    await page.getByText('dsh is disconnected').waitFor()
    expect(existsSync(homePatch)).toBe(false)
  })

  it.skipIf(!hasDsh)('shows a running dsh, and sends it an image (skipped without dsh)', async () => {
    const { companion, provider, call, close } = await startService({ text: 'A green kettle.' })
    const dsh = await createDsh(companion)
    onTestFinished(() => dsh.close().then(close))
    await provider.addTo(companion)
    await call('dsh.connect')
    const [web, page] = await Promise.all([dsh.web(), openWindow(companion, { route: 'dsh' })])
    await page.getByText('Loaded now').waitFor()
    const conversation = await web.newConversation()

    await giveFile(page.locator('body'), 'drop', await textPicture(['kettle']))
    await button(page, 'Send to dsh').click()
    await button(page.getByRole('dialog'), /New conversation/).click()
    await page.getByText('Added to the conversation').waitFor()
    await conversation.say('What is it?')
    expect(JSON.stringify(dsh.model.requests)).toContain('A green kettle.')
  })
})
