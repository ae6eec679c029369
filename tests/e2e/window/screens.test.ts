import path from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { describe, expect, it, onTestFinished } from 'vitest'
import { hasChromium } from '../../support/browser.ts'
import { hasKeyring, startKeyring } from '../../support/keyring.ts'
import { tour, TOUR_KEY } from './tour.ts'
import { SKIP_NOTE, startService, withBrowser, writeDshHome } from './window.ts'

/** Set by scripts/screenshots.ts. */
const screenshots = process.env.SCREENSHOT_FOLDER

async function photograph(page, name, scratchHome) {
  await page.mouse.move(0, 0)
  await page.evaluate((folder) => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT)
    while (texts.nextNode()) texts.currentNode.nodeValue = texts.currentNode.nodeValue.replaceAll(folder, '~')
  }, scratchHome)
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme })
    await page.screenshot({ path: path.join(screenshots, `${name}.${colorScheme}.png`) })
  }
}

describe.skipIf(!hasChromium)(`every screen ${SKIP_NOTE}`, () => {
  const openWindow = withBrowser()

  it.for([
    { language: 'en', locale: 'en-US', colorScheme: 'light' },
    { language: 'zh-CN', locale: 'zh-CN', colorScheme: 'dark' },
  ])(
    'follows a system in $language and $colorScheme, with nothing serious for axe',
    { timeout: 600_000 },
    async ({ language, locale, colorScheme }) => {
      const keyring = hasKeyring ? await startKeyring() : undefined
      const service = await startService({ keys: [TOUR_KEY], env: keyring?.env })
      onTestFinished(() => service.close().then(() => keyring?.close()))
      const files = writeDshHome(service.companion)
      const page = await openWindow(service.companion, { locale, colorScheme, deviceScaleFactor: screenshots ? 2 : 1 })

      const problems = []
      async function visit(screen) {
        const text = await page.locator('body').innerText()
        const untranslated = text.match(/\{\{|\b(read|wizard|providers|dsh|health|backups|settings)\.[a-z]+[A-Z.]\w*/)
        if (untranslated) problems.push({ screen, untranslated: untranslated[0] })
        if (screenshots) return photograph(page, `${screen}.${language}`, service.companion.root)
        const { violations } = await new AxeBuilder({ page })
          .setLegacyMode()
          .options({ resultTypes: ['violations'] })
          .analyze()
        for (const { id, impact, nodes } of violations) {
          if (impact === 'serious' || impact === 'critical')
            problems.push({ screen, id, where: nodes.map(({ html }) => html) })
        }
      }
      await tour({ page, service, files, language, visit })

      expect(problems).toEqual([])
      expect(await page.locator('html').getAttribute('lang')).toBe(language)
      expect((await service.call('settings.get')).systemLanguage).toBe(language)
      expect(await page.content()).not.toContain(TOUR_KEY)
    },
  )
})
