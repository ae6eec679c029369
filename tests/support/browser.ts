// The system's Chromium, kept from every host but this one.
import { chromium } from 'playwright-core'
import { chromiumPath } from '../../bench/ocr/chromium.ts'

export const hasChromium = chromiumPath !== undefined

const UNWANTED_FEATURES = [
  // The address bar's pop-ups are web pages, which cost each context more than the page under test does.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  // This list replaces Playwright's own, of which these matter here.
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsUpgrades',
  'MediaRouter',
  'OptimizationHints',
  'PaintHolding',
  'Translate',
]

const isLoopback = ({ hostname }) => hostname === '127.0.0.1' || hostname === 'localhost'

export async function launchBrowser() {
  const browser = await chromium.launch({
    executablePath: chromiumPath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      `--disable-features=${UNWANTED_FEATURES.join(',')}`,
      '--no-proxy-server',
      // Also stops what the browser itself would fetch, which no page route sees.
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  })
  return {
    /**
     * A page with storage of its own; `options` are Playwright's for a context. `remote` collects the URLs that
     * were refused for leaving the machine, and `errors` what the page threw.
     */
    async newPage(options = {}) {
      const context = await browser.newContext({ locale: 'en-US', ...options })
      const page = await context.newPage()
      const remote = []
      const errors = []
      page.setDefaultTimeout(60_000)
      page.on('pageerror', (error) => errors.push(error))
      await context.route(
        (url) => url.protocol.startsWith('http') && !isLoopback(url),
        (route) => {
          remote.push(route.request().url())
          return route.abort()
        },
      )
      return { page, context, remote, errors }
    },
    close: () => browser.close(),
  }
}

/** Hands a file to an element as a person does: `how` is `paste` or `drop`. */
export function giveFile(locator, how, bytes, { name = 'picture.png', type = 'image/png' } = {}) {
  const base64 = Buffer.from(bytes).toString('base64')
  return locator.evaluate(
    (element, { how, base64, name, type }) => {
      const transfer = new DataTransfer()
      transfer.items.add(new File([Uint8Array.from(atob(base64), (char) => char.charCodeAt(0))], name, { type }))
      const common = { bubbles: true, cancelable: true }
      const events =
        how === 'paste'
          ? [new ClipboardEvent('paste', { ...common, clipboardData: transfer })]
          : ['dragenter', 'dragover', 'drop'].map((step) => new DragEvent(step, { ...common, dataTransfer: transfer }))
      for (const event of events) element.dispatchEvent(event)
    },
    { how, base64, name, type },
  )
}
