import { writeFileSync } from 'node:fs'
import type { Page } from 'playwright-core'
import { hasChromium, launchBrowser } from '../../tests/support/browser.ts'
import { unseen, type Input } from '../inputs.ts'
import { median, printTable, round } from '../measure.ts'
import type { World } from '../world.ts'
import { fillHistory } from './history.ts'

const RUNS = 5
const ANSWER = '.turn .markdown'
const PICTURE = '.canvas img'

/** Runs in the page: `shown(selector)` gives the page's clock after the first frame that holds a match. */
const STOPWATCH = `
  addEventListener('drop', (event) => (window.droppedAt = event.timeStamp), true)
  window.shown = (selector) => new Promise((resolve) => {
    const look = () => {
      const found = document.querySelector(selector)
      if (found && found.naturalWidth !== 0) setTimeout(() => resolve(performance.now()))
      else requestAnimationFrame(look)
    }
    requestAnimationFrame(look)
  })`

/** Times come from the page's own clock, so that steering the browser is not counted. */
export async function windowSuite(world: World): Promise<void> {
  if (!hasChromium) return console.log('\nThe window suite is skipped without Chromium.')
  const { app, inputs } = world
  const browser = await launchBrowser()

  /** A new browser profile each time: nothing is cached, and the link is yet to be spent. */
  async function open(route: string, landmark: string): Promise<{ page: Page; paintedAt: number }> {
    const { page, context } = await browser.newPage({ viewport: { width: 920, height: 640 } })
    // Watching requests would send each one through this process. Only loopback resolves all the same.
    await context.unrouteAll()
    await page.addInitScript(`${STOPWATCH}\nwindow.painted = shown(${JSON.stringify(landmark)})`)
    const { url } = await app.client.call('ui.link', {})
    await page.goto(new URL(route, url).href)
    return { page, paintedAt: await page.evaluate<number>('painted') }
  }

  async function firstPaint(route: string, landmark: string): Promise<string> {
    const times: number[] = []
    for (let run = 0; run < RUNS; run++) {
      const { page, paintedAt } = await open(route, landmark)
      times.push(paintedAt)
      await page.context().close()
    }
    return round(median(times))
  }

  try {
    const { page } = await open('#/read', '.drop-zone')
    const drops: string[][] = []
    for (const input of Object.values(inputs)) drops.push([input.label, ...(await dropTimes(page, input))])
    await page.context().close()

    await fillHistory(world, 10_000)
    const paints = [
      ['Drop window', await firstPaint('#/read', '.drop-zone')],
      ['Wizard', await firstPaint('#/setup', '.step h1')],
      ['History, 10,000 entries', await firstPaint('#/history', '.entry')],
      ['The browser alone: one line of text', await firstPaint('/no-such-page', 'pre')],
    ]
    await app.client.call('history.clear', {})
    printTable('Window, first useful paint (wall)', ['Page', 'From the link, nothing cached'], paints)
    printTable('Window, from the drop (wall)', ['Image', 'Answer shown', 'Picture shown'], drops)
  } finally {
    await browser.close()
  }
}

async function dropTimes(page: Page, input: Input): Promise<string[]> {
  const devTools = await page.context().newCDPSession(page)
  const drag = { x: 500, y: 300, data: { items: [], files: [input.file], dragOperationsMask: 1 } }
  const runs: number[][] = []
  for (let run = 0; run < RUNS; run++) {
    writeFileSync(input.file, unseen(input))
    await page.evaluate(`void (window.times = Promise.all(${JSON.stringify([ANSWER, PICTURE])}.map(shown)))`)
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await devTools.send('Input.dispatchDragEvent', { type, ...drag })
    }
    runs.push(await page.evaluate<number[]>('times.then((all) => all.map((at) => at - droppedAt))'))
    await page.getByRole('button', { name: 'Close all' }).click()
  }
  return [0, 1].map((column) => round(median(runs.map((times) => times[column]!))))
}
