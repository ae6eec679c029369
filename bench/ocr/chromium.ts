import { chromium, type Browser } from 'playwright-core'
import which from 'which'

const PLACES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:/Program Files/Google/Chrome/Application/chrome.exe',
]

export const chromiumPath: string | undefined = PLACES.flatMap((place) => which.sync(place, { nothrow: true }) ?? [])[0]

/** The system's Chromium, with no way to reach a host. */
export function launchRenderer(): Promise<Browser> {
  return chromium.launch({
    executablePath: chromiumPath,
    args: ['--disable-gpu', '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND'],
  })
}
